package io.kanban.cli.command;

import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.cli.framework.Output;
import io.kanban.format.text.SafeText;
import io.kanban.format.text.Style;
import io.kanban.format.text.Table;
import io.kanban.internal.text.Durations;
import java.util.ArrayList;
import java.util.List;

/** A report for a person: what needs attention comes first, and long lists are cut with a count. */
final class ReportPage {
    private static final int MOST_FAILURES = 10;
    private static final int MOST_ROWS = 20;
    private static final int ERROR_LINES = 10;

    private final Report report;
    private final Output out;
    private final Style style;

    ReportPage(Report report, Output out) {
        this.report = report;
        this.out = out;
        this.style = out.style();
    }

    void print() {
        String elapsed = report.elapsed()
                .map(time -> " (" + Durations.roughly(time) + ")")
                .orElse("");
        out.line(style.bold(report.batch == null ? "Board" : "Batch " + SafeText.line(report.batch)) + elapsed);
        out.line(SafeText.counts(report.counts, style));
        if (report.recovered() > 0) {
            out.line(SafeText.count(report.recovered(), "task") + " succeeded after a failed attempt.");
        }
        List<Long> roots = report.rootIds();
        report.roots(roots.stream().limit(MOST_FAILURES).toList()).forEachOrdered(this::print);
        more(roots.size() - MOST_FAILURES);
        printWaiting();
        printPath();
        if (report.counts.containsKey(TaskStatus.FAILED)) {
            String batch =
                    report.batch == null ? "" : " --batch " + SafeText.line(SafeText.shell(List.of(report.batch)));
            out.line("\n" + style.dim("To run the failed tasks again: kanban retry --failed" + batch));
        }
    }

    private void print(Report.Root root) {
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
        if (report.waiting().isEmpty()) {
            return;
        }
        out.line("\n" + style.bold("Waiting for a person"));
        Table table = table("ID", "STATUS", "TITLE");
        report.waiting().stream()
                .limit(MOST_ROWS)
                .map(report::task)
                .forEach(task -> table.row(
                        task.id(),
                        task.status(),
                        task.title()
                                + task.lastError()
                                        .filter(reason -> task.status() == TaskStatus.BLOCKED)
                                        .map(reason -> ": " + reason)
                                        .orElse("")));
        table.finish();
        more(report.waiting().size() - MOST_ROWS);
    }

    private void printPath() {
        CriticalPath path = report.path();
        if (path.length() == 0) {
            return;
        }
        out.line("\n" + style.bold("Critical path") + ", " + Durations.roughly(path.total()));
        Table table = table("ID", "TOOK", "TITLE");
        path.steps()
                .limit(MOST_ROWS)
                .forEachOrdered(step -> table.row(
                        step.task().id(),
                        Durations.roughly(step.took()),
                        step.task().title()));
        table.finish();
        more(path.length() - MOST_ROWS);
    }

    private Table table(String... headings) {
        return new Table(line -> out.line("  " + line), style, out.width() - 2, headings);
    }

    private void more(long left) {
        if (left > 0) {
            out.line(style.dim("  … and " + left + " more; --json has all"));
        }
    }
}
