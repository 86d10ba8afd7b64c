package io.kanban.cli.command.dispatch;

import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.format.text.SafeText;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Shows on stderr how a batch is going: a line for each task that ends, and a bar on a terminal. */
final class BatchProgress {
    private static final int BAR_WIDTH = 24;
    /** In a larger batch, successes are only counted. */
    private static final long MOST_LISTED = 100;

    private static final long PLAIN_INTERVAL_MILLIS = 10_000;

    private final CommandContext call;
    private final Output err;
    private final boolean hasBar;
    private final boolean listsSuccesses;
    private final Queue<Task> ended = new ConcurrentLinkedQueue<>();
    private final Set<String> told = new HashSet<>();
    private final long began = MonotonicClock.now();
    private long plainAt = began + PLAIN_INTERVAL_MILLIS;
    private Map<TaskStatus, Long> shown = Map.of();

    BatchProgress(CommandContext call, long size) {
        this.call = call;
        this.err = call.err();
        this.hasBar = !call.json() && err.takesEscapes();
        this.listsSuccesses = size <= MOST_LISTED;
    }

    /** Only queues the task, because the dispatcher's thread calls this and must not block on a paused terminal. */
    void ended(Task task) {
        if (!call.json() && (listsSuccesses || task.status() != TaskStatus.DONE)) {
            ended.add(task);
        }
    }

    void tellOnce(String notice) {
        if (told.add(notice)) {
            clear();
            call.notice(notice);
        }
    }

    void show(Map<TaskStatus, Long> counts) {
        listEnded();
        if (hasBar) {
            err.print(Output.ERASE_LINE + bar(counts));
        } else if (!call.json() && MonotonicClock.now() >= plainAt && !counts.equals(shown)) {
            err.line(SafeText.counts(counts, err.style()));
            plainAt = MonotonicClock.now() + PLAIN_INTERVAL_MILLIS;
            shown = counts;
        }
    }

    void finish() {
        listEnded();
        clear();
    }

    private void listEnded() {
        for (Task task; (task = ended.poll()) != null; ) {
            boolean again =
                    task.attempts() > 0 && (task.status() == TaskStatus.TODO || task.status() == TaskStatus.READY);
            String word = SafeText.pad(again ? "retry" : task.status().toString(), 9);
            String error = task.status() == TaskStatus.DONE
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

    private String bar(Map<TaskStatus, Long> counts) {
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
                + Durations.format(Duration.ofSeconds((MonotonicClock.now() - began) / 1_000));
        return err.style().green("█".repeat(filled))
                + err.style().dim("░".repeat(width - filled))
                + SafeText.fit(facts, Math.max(1, err.width() - width - 1));
    }

    private void clear() {
        if (hasBar) {
            err.print(Output.ERASE_LINE);
        }
    }
}
