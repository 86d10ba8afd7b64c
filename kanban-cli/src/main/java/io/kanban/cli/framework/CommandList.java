package io.kanban.cli.framework;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every command, in the order of the help. Classes are named as text so that only the chosen one is loaded. */
public final class CommandList {
    private static final String TASKS = "Add and change tasks";
    private static final String WORK = "Work on a task";
    private static final String LOOK = "Look";
    private static final String RUN = "Run tasks";
    private static final String SHARE = "Move and share";
    private static final String CARE = "Set up and maintain";

    /** The headings of the help. */
    static final List<String> GROUPS = List.of(TASKS, RUN, WORK, LOOK, SHARE, CARE);

    /** {@code type} is a {@link Subcommand}'s name under {@code io.kanban.cli.command}. */
    public record Entry(String group, String name, String type, String summary) {}

    private static final List<Entry> ALL = List.of(
            // Tasks.
            new Entry(TASKS, "create", "task.CreateCommand", "Add a task"),
            new Entry(TASKS, "edit", "task.EditCommand", "Change a task's fields"),
            new Entry(TASKS, "link", "task.LinkCommand", "Make one task wait for another"),
            new Entry(TASKS, "unlink", "task.UnlinkCommand", "Remove a dependency"),
            new Entry(TASKS, "promote", "task.PromoteCommand", "Let tasks in triage run"),
            new Entry(TASKS, "unblock", "task.UnblockCommand", "Let blocked tasks run again"),
            new Entry(TASKS, "approve", "task.ApproveCommand", "Accept tasks in review, and merge them"),
            new Entry(TASKS, "request-changes", "task.RequestChangesCommand", "Send a task in review back"),
            new Entry(TASKS, "cancel", "task.CancelCommand", "Stop unfinished tasks"),
            new Entry(TASKS, "retry", "task.RetryCommand", "Run failed or cancelled tasks again"),
            new Entry(TASKS, "signal", "flow.SignalCommand", "Tell a task that something has happened"),
            new Entry(TASKS, "archive", "task.ArchiveCommand", "Hide tasks that have ended"),
            // Running.
            new Entry(RUN, "run", "dispatch.RunCommand", "Run a file of tasks to its end, and report"),
            new Entry(RUN, "map", "dispatch.MapCommand", "Run a command for each of many items, in parallel"),
            new Entry(RUN, "schedule", "schedule.ScheduleCommand", "Run a task or a pipeline by the clock"),
            new Entry(RUN, "dispatch", "dispatch.DispatchCommand", "Run tasks until stopped"),
            new Entry(RUN, "status", "dispatch.StatusCommand", "Show whether a dispatcher runs, and how it is"),
            new Entry(RUN, "stop", "dispatch.StopCommand", "End the dispatcher"),
            new Entry(RUN, "lock", "dispatch.LockCommand", "Ask about, wait for or hold the dispatcher's lock"),
            new Entry(RUN, "wait", "view.WaitCommand", "Wait for tasks to end"),
            new Entry(RUN, "lane", "limit.LaneCommand", "Set, list, pause and resume lanes"),
            new Entry(RUN, "resource", "limit.ResourceCommand", "Limit how many runs share something"),
            new Entry(RUN, "hook", "hook.HookCommand", "Tell a URL, a command or a lane what happens"),
            // Working.
            new Entry(WORK, "claim", "work.ClaimCommand", "Take a task to work on"),
            new Entry(WORK, "context", "work.ContextCommand", "Print what a worker needs to know"),
            new Entry(WORK, "heartbeat", "work.HeartbeatCommand", "Renew a claim's lease"),
            new Entry(WORK, "progress", "flow.ProgressCommand", "Say how far the work has come"),
            new Entry(WORK, "spawn", "task.SpawnCommand", "Add subtasks"),
            new Entry(WORK, "await", "flow.AwaitCommand", "Wait for subtasks, a signal or a time, holding no slot"),
            new Entry(WORK, "step", "flow.StepCommand", "Run a program once, however often the task runs"),
            new Entry(WORK, "complete", "work.CompleteCommand", "Report success"),
            new Entry(WORK, "fail", "work.FailCommand", "Report a failed attempt"),
            new Entry(WORK, "release", "work.ReleaseCommand", "Give a task back without using an attempt"),
            new Entry(WORK, "block", "work.BlockCommand", "Hand a task to a person"),
            new Entry(WORK, "comment", "work.CommentCommand", "Add a comment"),
            new Entry(WORK, "attach", "work.AttachCommand", "Store a file with a task"),
            // Looking.
            new Entry(LOOK, "board", "view.BoardCommand", "Show the board"),
            new Entry(LOOK, "list", "view.ListCommand", "List tasks"),
            new Entry(LOOK, "show", "view.ShowCommand", "Show a task with its runs and comments"),
            new Entry(LOOK, "why", "view.WhyCommand", "Explain why a task is where it is"),
            new Entry(LOOK, "result", "flow.ResultCommand", "Print the results of tasks"),
            new Entry(LOOK, "diff", "view.DiffCommand", "Show what a task changed in its worktree"),
            new Entry(LOOK, "logs", "view.LogsCommand", "Print a worker's output"),
            new Entry(LOOK, "events", "view.EventsCommand", "Print or follow the history"),
            new Entry(LOOK, "stats", "view.StatsCommand", "Count tasks by status and lane"),
            new Entry(LOOK, "batches", "view.BatchesCommand", "List the batches, and how each went"),
            new Entry(LOOK, "report", "view.ReportCommand", "Sum up a batch or the board"),
            new Entry(LOOK, "graph", "view.GraphCommand", "Draw the dependencies, for Graphviz or Mermaid"),
            new Entry(LOOK, "search", "view.SearchCommand", "Find tasks by their words"),
            // Moving and sharing.
            new Entry(
                    SHARE,
                    "import",
                    "transfer.ImportCommand",
                    "Add the tasks of a pipeline, a backlog or another file"),
            new Entry(SHARE, "export", "transfer.ExportCommand", "Print every task as JSON Lines or CSV"),
            new Entry(SHARE, "copy", "transfer.CopyCommand", "Copy the whole board, to or from PostgreSQL"),
            new Entry(SHARE, "mcp", "server.McpCommand", "Offer the board to agents, as an MCP server"),
            new Entry(SHARE, "serve", "server.ServeCommand", "Serve the board to a browser, and over HTTP"),
            // Setting up.
            new Entry(CARE, "init", "admin.InitCommand", "Create a board"),
            new Entry(
                    CARE,
                    "completion",
                    "admin.CompletionCommand",
                    "Print a script that completes commands in bash or zsh"),
            new Entry(CARE, "doctor", "admin.DoctorCommand", "Check the board's health"),
            new Entry(CARE, "backup", "admin.BackupCommand", "Save the board to one verified file"),
            new Entry(CARE, "restore", "admin.RestoreCommand", "Replace the board with a backup"),
            new Entry(CARE, "recover", "admin.RecoverCommand", "Salvage a damaged board into a new one"),
            new Entry(CARE, "gc", "admin.GcCommand", "Remove old tasks and give the space back"),
            new Entry(CARE, "upgrade", "admin.UpgradeCommand", "Give the board the newest format"),
            new Entry(CARE, "ddl", "admin.DdlCommand", "Print the SQL that creates a board on PostgreSQL"),
            new Entry(CARE, "reindex", "admin.ReindexCommand", "Rebuild the search index"),
            new Entry(CARE, "journal-mode", "admin.JournalModeCommand", "Print or switch SQLite's journal mode"),
            new Entry(CARE, "where", "admin.WhereCommand", "Print which board commands use here"));

    private CommandList() {}

    public static List<Entry> all() {
        return ALL;
    }

    public static @Nullable Entry find(String name) {
        for (Entry entry : ALL) {
            if (entry.name().equals(name)) {
                return entry;
            }
        }
        return null;
    }
}
