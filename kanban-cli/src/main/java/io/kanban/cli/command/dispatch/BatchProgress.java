package io.kanban.cli.command.dispatch;

import io.kanban.Progress;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.format.text.SafeText;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** Shows on stderr how a batch is going: a line for each task that ends, and a bar on a terminal. */
final class BatchProgress {
    private static final int BAR_WIDTH = 24;
    /** In a larger batch, successes are only counted. */
    private static final long MOST_LISTED = 100;

    private static final int MOST_REPORTS = 3;
    private static final long PLAIN_INTERVAL_MILLIS = 10_000;

    private final CommandContext call;
    private final Output err;
    private final boolean hasBar;
    private final boolean hasLines;
    private final boolean listsSuccesses;
    private final Queue<Task> ended = new ConcurrentLinkedQueue<>();
    private final Set<String> told = new HashSet<>();
    private final long began = MonotonicClock.now();
    private long plainAt = began + PLAIN_INTERVAL_MILLIS;
    private String shown = "";
    private boolean barIsUp;

    private BatchProgress(CommandContext call, boolean hasBar, boolean hasLines, boolean listsSuccesses) {
        this.call = call;
        this.err = call.err();
        this.hasBar = hasBar && !call.json() && err.takesEscapes();
        this.hasLines = hasLines && !call.json();
        this.listsSuccesses = listsSuccesses;
    }

    static BatchProgress of(CommandContext call, long size) {
        return new BatchProgress(call, true, true, size <= MOST_LISTED);
    }

    /** For a command that has its own way to tell of each task. Away from a terminal it shows nothing. */
    static BatchProgress barOnly(CommandContext call) {
        return new BatchProgress(call, true, false, false);
    }

    static BatchProgress silent(CommandContext call) {
        return new BatchProgress(call, false, false, false);
    }

    /** Only queues the task, because the dispatcher's thread calls this and must not block on a paused terminal. */
    void ended(Task task) {
        if (hasLines && (listsSuccesses || task.status() != TaskStatus.DONE)) {
            ended.add(task);
        }
    }

    void tellOnce(String notice) {
        if (told.add(notice)) {
            clear();
            call.notice(notice);
        }
    }

    void show(String batch, Map<TaskStatus, Long> counts) {
        listEnded();
        if (hasBar) {
            err.print(Output.ERASE_LINE + bar(batch, counts));
            barIsUp = true;
        } else if (hasLines && MonotonicClock.now() >= plainAt) {
            String line = SafeText.counts(counts, err.style()) + ownProgress(batch);
            plainAt = MonotonicClock.now() + PLAIN_INTERVAL_MILLIS;
            if (!line.equals(shown)) {
                err.line(line);
            }
            shown = line;
        }
    }

    void finish() {
        listEnded();
        clear();
    }

    private void listEnded() {
        for (Task task; (task = ended.poll()) != null; ) {
            boolean again = !task.suspended()
                    && task.attempts() > 0
                    && (task.status() == TaskStatus.TODO || task.status() == TaskStatus.READY);
            String word = SafeText.pad(
                    again
                            ? "retry"
                            : task.suspended() ? "suspended" : task.status().toString(),
                    9);
            String error = task.status() == TaskStatus.DONE || task.suspended()
                    ? ""
                    : task.lastError()
                            .flatMap(text -> text.lines().findFirst())
                            .map(text -> ": " + text)
                            .orElse("");
            clear();
            err.line((again ? err.style().yellow(word) : err.style().status(task.status(), word)) + " "
                    + SafeText.fit(
                            SafeText.line(task.id() + " " + task.title() + error), Math.min(err.width(), 400) - 11));
        }
    }

    private String bar(String batch, Map<TaskStatus, Long> counts) {
        long total =
                Math.max(1, counts.values().stream().mapToLong(Long::longValue).sum());
        long over = counts.entrySet().stream()
                .filter(count -> count.getKey().isFinal())
                .mapToLong(Map.Entry::getValue)
                .sum();
        int width = Math.min(BAR_WIDTH, err.width() / 3);
        int filled = (int) (over * width / total);
        long failed = counts.getOrDefault(TaskStatus.FAILED, 0L);
        String facts = " " + over + "/" + total + ", " + counts.getOrDefault(TaskStatus.RUNNING, 0L) + " running"
                + (failed == 0 ? "" : ", " + failed + " failed") + ", "
                + Durations.format(Duration.ofSeconds((MonotonicClock.now() - began) / 1_000)) + ownProgress(batch);
        return err.style().green("█".repeat(filled))
                + err.style().dim("░".repeat(width - filled))
                + SafeText.fit(facts, Math.max(1, err.width() - width - 1));
    }

    /** What the batch's running tasks have said with {@code kanban progress}, such as {@code ; task 7: 3/10}. */
    private String ownProgress(String batch) {
        Map<Long, Progress> reports = BoardInternals.of(call.board()).flows().progressOfRunning();
        TaskQuery reporting = TaskQuery.builder()
                .batch(batch)
                .ids(reports.keySet())
                .limit(MOST_REPORTS)
                .build();
        return call.board()
                .tasks()
                .list(reporting)
                .map(task -> "; task " + task.id() + ": " + SafeText.line(String.valueOf(reports.get(task.id()))))
                .collect(Collectors.joining());
    }

    /** Takes the bar off the screen, until the next {@link #show}. */
    void clear() {
        if (barIsUp) {
            barIsUp = false;
            err.print(Output.ERASE_LINE);
        }
    }
}
