package io.kanban.cli.command.view;

import io.kanban.Attachment;
import io.kanban.Comment;
import io.kanban.Explanation;
import io.kanban.Merge;
import io.kanban.Reviews;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskFlow;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.format.text.FlowText;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.Style;
import io.kanban.format.text.TextTable;
import io.kanban.format.time.Times;
import io.kanban.format.time.Zone;
import io.kanban.internal.cron.FiringName;
import io.kanban.internal.text.Durations;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** One task in full, for a person. Fields that are not set are left out. */
final class TaskPage {
    private static final int MOST_RELATIVES = 20;
    private static final Set<TaskStatus> SELF_EVIDENT = Set.of(TaskStatus.DONE, TaskStatus.FAILED, TaskStatus.BLOCKED);

    private final Tasks tasks;
    private final Reviews reviews;
    private final Output out;
    private final Style style;
    private final Instant now;
    private final Zone zone;

    TaskPage(CommandContext call) {
        tasks = call.board().tasks();
        reviews = call.board().reviews();
        out = call.out();
        style = out.style();
        now = call.now();
        zone = Zone.of(call.invocation().environment());
    }

    void print(Explanation why) {
        Task task = why.task();
        out.line(style.bold("Task " + task.id() + ": " + SafeText.line(task.title())));
        out.line(label("Status") + style.status(task.status()) + (task.archived() ? " (archived)" : ""));
        if (!SELF_EVIDENT.contains(task.status())) {
            // It may quote the last error, which follows in full.
            field("Why", SafeText.fit(SafeText.line(why.message()), 300));
        }
        TaskFlow flow = tasks.flow(task.id());
        field(
                "Progress",
                flow.progress()
                        .map(progress -> progress + " (" + Times.relative(progress.at(), now) + ")")
                        .orElse(""));
        task.spawner().ifPresent(spawner -> field("Subtask of", Long.toString(spawner)));
        printSettings(task);
        field("Created", when(task.createdAt()));
        field("Finished", task.finishedAt().map(this::when).orElse(""));
        field("Version", Long.toString(task.version()));
        task.body().ifPresent(text -> section("Body", text));
        task.payload().ifPresent(text -> section("Payload", text));
        task.result().ifPresent(text -> section("Result", text));
        task.lastError()
                .ifPresent(text -> section(task.status() == TaskStatus.BLOCKED ? "Blocked" : "Last error", text));
        relatives("After", task.after());
        relatives("After any end of", task.afterAny());
        relatives("Followed by", tasks.children(task.id()));
        printSubtasks(task, flow);
        printStepsAndWaits(flow);
        List<Run> runs = tasks.runs(task.id());
        printRuns(runs);
        for (Run run : runs) {
            if (!run.result().equals(task.result())) {
                run.result().ifPresent(text -> section("Result of run " + run.number(), text));
            }
        }
        for (Comment comment : tasks.comments(task.id())) {
            section("Comment by " + SafeText.line(comment.author()) + ", " + when(comment.createdAt()), comment.text());
        }
        printAttachments(tasks.attachments(task.id()));
    }

    private void printSettings(Task task) {
        field("Key", task.key().orElse(""));
        field("Lane", task.lane());
        field("Batch", task.batch().orElse(""));
        field("Type", task.type().orElse(""));
        field("Priority", task.priority() == 0 ? "" : Integer.toString(task.priority()));
        field("Labels", String.join(", ", task.labels()));
        field("Command", SafeText.shell(task.command()));
        field("Directory", task.directory().orElse(""));
        field(
                "Env",
                SafeText.shell(task.env().entrySet().stream()
                        .map(entry -> entry.getKey() + "=" + entry.getValue())
                        .toList()));
        field("Workspace", task.workspace().orElse(""));
        reviews.workspace(task.id()).ifPresent(workspace -> {
            field("Path", workspace.path());
            field("Branch", workspace.branch().orElse(""));
            field("Base", workspace.base().orElse(""));
        });
        field("Merge", reviews.merge(task.id()).map(TaskPage::describe).orElse(""));
        field("Copy", SafeText.shell(task.copy()));
        field("Setup", task.setup().orElse(""));
        field("Commit", task.commit() ? "what the worker leaves" : "");
        field("Resources", String.join(", ", task.resources()));
        field("Verify", task.verify().orElse(""));
        field("Review", task.review() ? "required" : "");
        field(
                "Attempts",
                task.attempts() + " of " + task.maxAttempts() + " used, back-off " + Durations.format(task.backoff()));
        field("Timeout", task.timeout().map(Durations::format).orElse(""));
        field(
                "Not before",
                task.notBefore()
                        .map(time ->
                                time.toEpochMilli() == FiringName.QUEUED ? "its turn among the firings" : when(time))
                        .orElse(""));
    }

    private static String describe(Merge merge) {
        return merge.state().replace('_', ' ') + ": " + merge.commit() + (merge.squash() ? ", squashed," : "")
                + " into " + merge.target()
                + merge.landed().map(commit -> " as " + commit).orElse("");
    }

    private void relatives(String heading, List<Long> ids) {
        if (ids.isEmpty()) {
            return;
        }
        heading(heading);
        TextTable table = table("ID", "STATUS", "TITLE");
        List<Long> shown = ids.subList(0, Math.min(ids.size(), MOST_RELATIVES));
        tasks.list(TaskQuery.builder().ids(shown).includeArchived(true).build())
                .forEachOrdered(task -> table.row(task.id(), task.status(), task.title()));
        table.finish();
        if (shown.size() < ids.size()) {
            out.line(style.dim("  … and " + (ids.size() - shown.size()) + " more; --json lists all"));
        }
    }

    private void printSubtasks(Task spawner, TaskFlow flow) {
        long count =
                flow.subtasks().values().stream().mapToLong(Long::longValue).sum();
        if (count == 0) {
            return;
        }
        heading("Subtasks");
        out.line("  " + SafeText.counts(flow.subtasks(), style));
        TextTable table = table("ID", "STATUS", "TITLE");
        tasks.subtasks(spawner.id())
                .limit(MOST_RELATIVES)
                .forEachOrdered(task -> table.row(task.id(), task.status(), task.title()));
        table.finish();
        if (count > MOST_RELATIVES) {
            out.line(style.dim("  … and " + (count - MOST_RELATIVES) + " more; `kanban result --subtasks "
                    + spawner.id() + " --json` lists all"));
        }
    }

    private void printStepsAndWaits(TaskFlow flow) {
        latest(
                "Steps",
                flow.steps(),
                List.of("STATE", "STARTED", "NAME"),
                step -> List.of(FlowText.state(step), Times.local(step.startedAt(), zone), step.name()));
        latest(
                "Waits",
                flow.waits(),
                List.of("STATE", "STARTED", "UNTIL", "FOR"),
                wait -> List.of(
                        wait.state(),
                        Times.local(wait.startedAt(), zone),
                        wait.until().map(time -> Times.local(time, zone)).orElse(""),
                        FlowText.subject(wait)));
        latest(
                "Signals",
                flow.signals(),
                List.of("SENT", "BY", "NAME"),
                signal -> List.of(Times.local(signal.sentAt(), zone), signal.sender(), signal.name()));
    }

    private <T> void latest(String heading, List<T> all, List<String> columns, Function<T, List<String>> cells) {
        if (all.isEmpty()) {
            return;
        }
        heading(heading);
        int skipped = Math.max(0, all.size() - MOST_RELATIVES);
        if (skipped > 0) {
            out.line(style.dim("  … " + skipped + " earlier; --json lists all"));
        }
        TextTable table = table(columns.toArray(String[]::new));
        all.subList(skipped, all.size())
                .forEach(item -> table.row(cells.apply(item).toArray()));
        table.finish();
    }

    private void printRuns(List<Run> runs) {
        if (runs.isEmpty()) {
            return;
        }
        heading("Runs");
        TextTable table = table("#", "OUTCOME", "STARTED", "TOOK", "WORKER", "ERROR");
        for (Run run : runs) {
            table.row(
                    run.number(),
                    run.outcome().orElse("running")
                            + (run.exitCode().orElse(0) == 0
                                    ? ""
                                    : " (exit " + run.exitCode().getAsInt() + ")"),
                    Times.local(run.startedAt(), zone),
                    Durations.roughly(Times.took(run, now)),
                    run.worker() + " on " + run.host(),
                    run.error().orElse(""));
        }
        table.finish();
    }

    private void printAttachments(List<Attachment> attachments) {
        if (attachments.isEmpty()) {
            return;
        }
        heading("Attachments");
        TextTable table = table("BYTES", "BY", "NAME");
        attachments.forEach(attachment -> table.row(attachment.size(), attachment.author(), attachment.name()));
        table.finish();
    }

    private TextTable table(String... headings) {
        return new TextTable(line -> out.line("  " + line), style, out.width() - 2, headings);
    }

    private void field(String name, String value) {
        if (!value.isEmpty()) {
            out.line(label(name) + SafeText.line(value));
        }
    }

    private String label(String name) {
        return "  " + style.dim(SafeText.pad(name, 12));
    }

    private void heading(String text) {
        out.line("\n" + style.bold(text));
    }

    private void section(String heading, String text) {
        heading(heading);
        out.print(SafeText.indented("  ", text));
    }

    private String when(Instant time) {
        return Times.local(time, zone) + " (" + Times.relative(time, now) + ")";
    }
}
