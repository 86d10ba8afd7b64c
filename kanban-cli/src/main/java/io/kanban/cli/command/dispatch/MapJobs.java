package io.kanban.cli.command.dispatch;

import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.format.field.InputErrors;
import io.kanban.internal.spi.BoardInternals;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Feeds the items of {@code map} to the board, and hands the jobs that have ended to the output in the same order. It
 * keeps only a window of jobs that are not printed yet, and reads no further item while that is full.
 */
final class MapJobs implements BatchRun.Companion {
    private static final int WINDOW_JOBS = 100_000;
    private static final long WINDOW_CHARS = 16 << 20;
    private static final int PAGE = 256;

    /** Feeding and printing each give way after this long, so that neither starves the other or the progress bar. */
    private static final long TURN_MILLIS = 200;

    private static final Set<TaskStatus> MAY_RUN = EnumSet.of(TaskStatus.TODO, TaskStatus.READY, TaskStatus.RUNNING);

    private final BoardInternals board;
    private final Tasks tasks;
    private final MapItems items;
    private final MapTasks maker;
    private final MapOutput output;
    private final Deque<Job> unprinted = new ArrayDeque<>();
    private long unprintedChars;
    private long added;

    /** The items that were taken but are not on the board yet, because it was busy. */
    private List<String> taken = List.of();

    private record Job(long id, String item) {}

    MapJobs(CommandContext call, MapItems items, MapTasks maker, MapOutput output) {
        this.board = BoardInternals.of(call.board());
        this.tasks = call.board().tasks();
        this.items = items;
        this.maker = maker;
        this.output = output;
    }

    /** Adds the first jobs. Returns true if there is nothing to run, because the first item cannot be used. */
    boolean start() {
        addPage();
        return added == 0;
    }

    @Override
    public boolean look() throws IOException {
        long stopAt = MonotonicClock.now() + TURN_MILLIS;
        boolean more = true;
        while (more && MonotonicClock.now() < stopAt) {
            more = unprinted.size() < WINDOW_JOBS && unprintedChars < WINDOW_CHARS && addPage();
        }
        stopAt = MonotonicClock.now() + TURN_MILLIS;
        more = true;
        while (more && MonotonicClock.now() < stopAt) {
            more = printPage(false);
        }
        return !items.isExhausted() || !taken.isEmpty();
    }

    @Override
    public void settled() throws IOException {
        printRest();
    }

    /** Prints every job that has ended, and counts the others as unfinished. */
    void printRest() throws IOException {
        while (!unprinted.isEmpty()) {
            printPage(true);
        }
    }

    /** On a board that lasts, another dispatcher would go on with the jobs, so they are cancelled. A repeat retries them. */
    void cancelRest(boolean lasting) {
        if (lasting && !unprinted.isEmpty()) {
            tasks.cancelAll(MapTasks.only(unprinted.stream().map(Job::id).toList()));
        }
    }

    void rethrowBadInput() {
        items.rethrowFailure();
    }

    /** Returns whether there was any item. */
    private boolean addPage() {
        List<String> page = taken.isEmpty() ? items.take(PAGE) : taken;
        List<NewTask> definitions = new ArrayList<>();
        try {
            page.forEach(item -> definitions.add(maker.define(item)));
        } catch (InvalidInputException bad) {
            items.abandon(InputErrors.at("item " + (added + definitions.size() + 1), bad));
        }
        if (definitions.isEmpty()) {
            return false;
        }
        taken = page.subList(0, definitions.size());
        List<Long> ids = maker.add(definitions);
        for (int i = 0; i < ids.size(); i++) {
            unprinted.add(new Job(ids.get(i), page.get(i)));
            unprintedChars += page.get(i).length();
        }
        added += ids.size();
        taken = List.of();
        return true;
    }

    /** Returns whether all of a page was printed. Unless {@code regardless}, it stops at a job that may still write. */
    private boolean printPage(boolean regardless) throws IOException {
        Map<Long, Task> page = new HashMap<>();
        List<Long> ids = unprinted.stream().limit(PAGE).map(Job::id).toList();
        tasks.list(MapTasks.only(ids)).forEach(task -> page.put(task.id(), task));
        Map<Long, Run> runs = board.lastRuns(page.values().stream()
                .filter(task -> !MAY_RUN.contains(task.status()))
                .map(Task::id)
                .toList());
        for (long id : ids) {
            Task task = page.get(id);
            boolean mayRun = task != null && MAY_RUN.contains(task.status());
            Run run = runs.get(id);
            if (!regardless && (mayRun || (run != null && run.holding()))) {
                return false;
            }
            Job job = unprinted.remove();
            unprintedChars -= job.item().length();
            output.print(job.item(), task, run);
        }
        return !ids.isEmpty();
    }
}
