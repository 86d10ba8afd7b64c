package io.kanban.cli;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every command, in the order of the help. Classes are named as text so that only the chosen one is loaded. */
public final class Verbs {
    private static final String TASKS = "Add and change tasks";
    private static final String WORK = "Work on a task";
    private static final String LOOK = "Look";
    private static final String RUN = "Run tasks";
    private static final String SHARE = "Move and share";
    private static final String CARE = "Set up and maintain";

    /** The headings of the help. */
    static final List<String> GROUPS = List.of(TASKS, RUN, WORK, LOOK, SHARE, CARE);

    /** {@code type} is a {@link Verb}'s name under {@code io.kanban.cli}. */
    public record Entry(String group, String name, String type, String summary) {}

    private static final List<Entry> ALL = List.of(
            // Tasks.
            new Entry(TASKS, "create", "commands.CreateCommand", "Add a task"),
            new Entry(TASKS, "edit", "commands.EditCommand", "Change a task's fields"),
            new Entry(TASKS, "link", "commands.LinkCommand", "Make one task wait for another"),
            new Entry(TASKS, "unlink", "commands.UnlinkCommand", "Remove a dependency"),
            new Entry(TASKS, "promote", "commands.PromoteCommand", "Let tasks in triage run"),
            new Entry(TASKS, "unblock", "commands.UnblockCommand", "Let blocked tasks run again"),
            new Entry(TASKS, "approve", "commands.ApproveCommand", "Accept a task in review"),
            new Entry(TASKS, "request-changes", "commands.RequestChangesCommand", "Send a task in review back"),
            new Entry(TASKS, "cancel", "commands.CancelCommand", "Stop unfinished tasks"),
            new Entry(TASKS, "retry", "commands.RetryCommand", "Run failed or cancelled tasks again"),
            new Entry(TASKS, "archive", "commands.ArchiveCommand", "Hide tasks that have ended"),
            // Running.
            new Entry(RUN, "run", "dispatching.RunCommand", "Run a file of tasks to its end, and report"),
            new Entry(RUN, "dispatch", "dispatching.DispatchCommand", "Run tasks until stopped"),
            new Entry(RUN, "status", "dispatching.StatusCommand", "Show whether a dispatcher runs, and how it is"),
            new Entry(RUN, "stop", "dispatching.StopCommand", "End the dispatcher"),
            new Entry(RUN, "lock", "dispatching.LockCommand", "Ask about, wait for or hold the dispatcher's lock"),
            new Entry(RUN, "wait", "commands.WaitCommand", "Wait for tasks to end"),
            new Entry(RUN, "lane", "commands.LaneCommand", "Set, list, pause and resume lanes"),
            new Entry(RUN, "resource", "commands.ResourceCommand", "Limit how many runs share something"),
            // Working.
            new Entry(WORK, "claim", "commands.ClaimCommand", "Take a task to work on"),
            new Entry(WORK, "context", "commands.ContextCommand", "Print what a worker needs to know"),
            new Entry(WORK, "heartbeat", "commands.HeartbeatCommand", "Renew a claim's lease"),
            new Entry(WORK, "complete", "commands.CompleteCommand", "Report success"),
            new Entry(WORK, "fail", "commands.FailCommand", "Report a failed attempt"),
            new Entry(WORK, "release", "commands.ReleaseCommand", "Give a task back without using an attempt"),
            new Entry(WORK, "block", "commands.BlockCommand", "Hand a task to a person"),
            new Entry(WORK, "comment", "commands.CommentCommand", "Add a comment"),
            new Entry(WORK, "attach", "commands.AttachCommand", "Store a file with a task"),
            // Looking.
            new Entry(LOOK, "board", "commands.BoardCommand", "Show the board"),
            new Entry(LOOK, "list", "commands.ListCommand", "List tasks"),
            new Entry(LOOK, "show", "commands.ShowCommand", "Show a task with its runs and comments"),
            new Entry(LOOK, "why", "commands.WhyCommand", "Explain why a task is where it is"),
            new Entry(LOOK, "logs", "commands.LogsCommand", "Print a worker's output"),
            new Entry(LOOK, "events", "commands.EventsCommand", "Print or follow the history"),
            new Entry(LOOK, "stats", "commands.StatsCommand", "Count tasks by status and lane"),
            new Entry(LOOK, "report", "commands.ReportCommand", "Sum up a batch or the board"),
            new Entry(LOOK, "graph", "commands.GraphCommand", "Draw the dependencies, for Graphviz or Mermaid"),
            new Entry(LOOK, "search", "care.SearchCommand", "Find tasks by their words"),
            // Moving and sharing.
            new Entry(SHARE, "import", "transfer.ImportCommand", "Add the tasks of a JSON, CSV or Hermes file"),
            new Entry(SHARE, "export", "transfer.ExportCommand", "Print every task as JSON Lines or CSV"),
            new Entry(SHARE, "copy", "commands.CopyCommand", "Copy the whole board, to or from PostgreSQL"),
            new Entry(SHARE, "mcp", "mcp.McpCommand", "Offer the board to agents, as an MCP server"),
            new Entry(SHARE, "serve", "web.ServeCommand", "Serve the board to a browser, and over HTTP"),
            // Setting up.
            new Entry(CARE, "init", "commands.InitCommand", "Create a board"),
            new Entry(
                    CARE,
                    "completion",
                    "commands.CompletionCommand",
                    "Print a script that completes commands in bash or zsh"),
            new Entry(CARE, "doctor", "care.DoctorCommand", "Check the board's health"),
            new Entry(CARE, "backup", "care.BackupCommand", "Save the board to one verified file"),
            new Entry(CARE, "restore", "care.RestoreCommand", "Replace the board with a backup"),
            new Entry(CARE, "recover", "care.RecoverCommand", "Salvage a damaged board into a new one"),
            new Entry(CARE, "gc", "care.GcCommand", "Remove old tasks and give the space back"),
            new Entry(CARE, "reindex", "care.ReindexCommand", "Rebuild the search index"),
            new Entry(CARE, "journal-mode", "commands.JournalModeCommand", "Print or switch SQLite's journal mode"),
            new Entry(CARE, "where", "commands.WhereCommand", "Print which board commands use here"));

    private Verbs() {}

    public static List<Entry> all() {
        return ALL;
    }

    static @Nullable Entry find(String name) {
        for (Entry entry : ALL) {
            if (entry.name().equals(name)) {
                return entry;
            }
        }
        return null;
    }
}
