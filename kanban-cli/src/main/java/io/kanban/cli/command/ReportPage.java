package io.kanban.cli.command;

import io.kanban.Report;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.format.summary.ReportJson;
import io.kanban.format.text.FlowText;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.Style;
import io.kanban.format.text.TextTable;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A report for a person: what needs attention comes first, and long lists are cut with a count. */
public final class ReportPage {
    private static final int MOST_FAILURES = 10;
    private static final int MOST_ROWS = 20;
    private static final int ERROR_LINES = 10;

    private final Report report;
    private final Tasks tasks;
    private final Output out;
    private final Style style;

    private ReportPage(Report report, Tasks tasks, Output out) {
        this.report = report;
        this.tasks = tasks;
        this.out = out;
        this.style = out.style();
    }

    /** Prints the report on a batch, or with null on the board, as a page or as JSON. */
    public static void print(CommandContext call, @Nullable String batch) {
        Tasks tasks = call.board().tasks();
        Report report = batch == null ? tasks.report() : tasks.report(batch);
        if (call.json()) {
            call.out().json(out -> ReportJson.write(out, report, tasks));
        } else {
            new ReportPage(report, tasks, call.out()).print();
        }
    }

    private void print() {
        String batch = report.batch().orElse(null);
        String elapsed = report.elapsed()
                .map(time -> " (" + Durations.roughly(time) + ")")
                .orElse("");
        out.line(style.bold(batch == null ? "Board" : "Batch " + SafeText.line(batch)) + elapsed);
        out.line(SafeText.counts(report.counts(), style));
        if (report.subtasks() > 0) {
            out.line("They include " + SafeText.count(report.subtasks(), "subtask") + ".");
        }
        if (report.recovered() > 0) {
            out.line(SafeText.count(report.recovered(), "task") + " succeeded after a failed attempt.");
        }
        report.failures(MOST_FAILURES).forEachOrdered(this::print);
        more(report.failureCount() - MOST_FAILURES);
        printWaiting();
        printUnderWay();
        printPath();
        if (report.counts().getOrDefault(TaskStatus.FAILED, 0L) > 0) {
            String option = batch == null ? "" : " --batch " + SafeText.line(SafeText.shell(List.of(batch)));
            out.line("\n" + style.dim("To run the failed tasks again: kanban retry --failed" + option));
        }
    }

    private void print(Report.RootCause root) {
        Task task = root.task();
        out.line("\n" + style.bold(style.status(task.status(), "Task " + task.id() + " " + task.status())) + ": "
                + SafeText.line(task.title()));
        List<String> facts = new ArrayList<>();
        root.lastRun()
                .ifPresent(run -> facts.add(
                        "attempt " + run.number() + " " + run.outcome().orElse("running")
                                + (run.exitCode().isPresent()
                                        ? " with exit code " + run.exitCode().getAsInt()
                                        : "")));
        task.spawner().ifPresent(spawner -> facts.add("a subtask of task " + spawner));
        String flow = FlowText.summary(task, tasks.flow(task.id()));
        if (!flow.isEmpty()) {
            facts.add(SafeText.line(flow));
        }
        if (root.skipped() > 0) {
            facts.add(SafeText.count(root.skipped(), "task") + " skipped because of it");
        }
        if (!facts.isEmpty()) {
            out.line("  " + String.join("; ", facts));
        }
        task.lastError().ifPresent(error -> {
            error.lines().limit(ERROR_LINES).forEach(line -> out.line("  " + SafeText.fit(SafeText.block(line), 500)));
            more(error.lines().count() - ERROR_LINES);
        });
        root.logTail().ifPresent(tail -> out.print(SafeText.indented(style.dim("  │ "), tail)));
    }

    private void printWaiting() {
        if (report.needsPerson().isEmpty()) {
            return;
        }
        out.line("\n" + style.bold("Waiting for a person"));
        TextTable table = table("ID", "STATUS", "TITLE");
        report.needsPerson().stream()
                .limit(MOST_ROWS)
                .map(tasks::get)
                .forEach(task -> table.row(
                        task.id(),
                        task.status(),
                        task.title()
                                + task.lastError()
                                        .filter(reason -> task.status() == TaskStatus.BLOCKED)
                                        .map(reason -> ": " + reason)
                                        .orElse("")));
        table.finish();
        more(report.needsPerson().size() - MOST_ROWS);
    }

    private void printUnderWay() {
        if (report.underWay().isEmpty()) {
            return;
        }
        out.line("\n" + style.bold("Under way"));
        TextTable table = table("ID", "STATUS", "TITLE");
        report.underWay().stream().limit(MOST_ROWS).map(tasks::get).forEach(task -> {
            String flow = FlowText.summary(task, tasks.flow(task.id()));
            table.row(task.id(), task.status(), task.title() + (flow.isEmpty() ? "" : ": " + flow));
        });
        table.finish();
        more(report.underWay().size() - MOST_ROWS);
    }

    private void printPath() {
        List<Report.PathEntry> path = report.criticalPath();
        if (path.isEmpty()) {
            return;
        }
        Duration total = path.stream().map(Report.PathEntry::took).reduce(Duration.ZERO, Duration::plus);
        out.line("\n" + style.bold("Critical path") + ", " + Durations.roughly(total));
        TextTable table = table("ID", "TOOK", "TITLE");
        path.stream()
                .limit(MOST_ROWS)
                .forEachOrdered(entry -> table.row(
                        entry.taskId(),
                        Durations.roughly(entry.took()),
                        tasks.get(entry.taskId()).title()));
        table.finish();
        more(path.size() - MOST_ROWS);
    }

    private TextTable table(String... headings) {
        return new TextTable(line -> out.line("  " + line), style, out.width() - 2, headings);
    }

    private void more(long left) {
        if (left > 0) {
            out.line(style.dim("  … and " + left + " more; --json has all"));
        }
    }
}
