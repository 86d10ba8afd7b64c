package io.kanban.cli.command.view;

import io.kanban.Event;
import io.kanban.EventKinds;
import io.kanban.NotFoundException;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.format.text.SafeText;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Prints the logs of a query's matches, each whole and under a heading. It learns of new runs from the board's events,
 * so it works whichever dispatcher starts them.
 */
public final class ManyLogs {
    private static final int PAGE_RUNS = 256;

    private final CommandContext call;
    private final Tasks tasks;
    private final TaskQuery query;
    private final @Nullable Integer tail;
    private final Instant began;
    private long lastEvent;

    /** The heading of each run whose log is still to be printed. */
    private final Map<RunId, String> unprinted = new LinkedHashMap<>();

    /** Runs that began while the matches were being listed, and were printed then. Their events are still to come. */
    private final Set<Long> printedEarly = new HashSet<>();

    private record RunId(long task, long run) {}

    /** @param tail how many of each log's last lines to print; null for all */
    public ManyLogs(CommandContext call, TaskQuery query, @Nullable Integer tail) {
        this.call = call;
        this.tasks = call.board().tasks();
        this.query = query;
        this.tail = tail;
        this.began = call.now();
        this.lastEvent = call.board().events().latestId();
    }

    /**
     * Prints the log of each match that has run, by id, and returns how many there were.
     *
     * @param attempt the number of the run; null for the latest
     * @param following whether to leave a run that is going on for {@link #printEnded}
     */
    long printExisting(@Nullable Integer attempt, boolean following) throws IOException {
        long found = 0;
        for (Iterator<Task> matches = tasks.list(query).iterator(); matches.hasNext(); ) {
            Task task = matches.next();
            Run run = tasks.runs(task.id()).stream()
                    .filter(each -> attempt == null || each.number() == attempt)
                    .reduce((earlier, later) -> later)
                    .orElse(null);
            if (run == null) {
                continue;
            }
            found++;
            if (following && run.holding()) {
                unprinted.put(new RunId(task.id(), run.id()), nameOf(task));
                continue;
            }
            print(run, nameOf(task), () -> {});
            if (following && !run.startedAt().isBefore(began)) {
                printedEarly.add(run.id());
            }
        }
        return found;
    }

    /** Makes {@link #printEnded} also cover the runs that began before this object was made, and are going on. */
    public void includeRunning() {
        tasks.list(query.toBuilder().status(TaskStatus.RUNNING).build())
                .forEach(task -> tasks.runs(task.id()).stream()
                        .filter(Run::holding)
                        .forEach(run -> unprinted.put(new RunId(task.id(), run.id()), nameOf(task))));
    }

    /** Prints the logs of the runs that have ended since the last call. {@code beforeEach} can clear a progress bar. */
    public void printEnded(Runnable beforeEach) throws IOException {
        // A busy board makes events as fast as they are read, so stop at those of this moment.
        long latest = call.board().events().latestId();
        Iterator<Event> events = call.board()
                .events()
                .since(lastEvent)
                .takeWhile(event -> event.id() <= latest)
                .iterator();
        do {
            noteStarts(events);
            printThose(false, beforeEach);
        } while (events.hasNext());
    }

    /** Like {@link #printEnded}, followed by what the runs that are still going on have written so far. */
    public void printRest(Runnable beforeEach) throws IOException {
        printEnded(beforeEach);
        printThose(true, beforeEach);
    }

    private void noteStarts(Iterator<Event> events) {
        List<RunId> started = new ArrayList<>();
        while (started.size() < PAGE_RUNS && events.hasNext()) {
            Event event = events.next();
            lastEvent = event.id();
            if (event.kind().equals(EventKinds.CLAIMED)
                    && !printedEarly.remove(event.runId().orElseThrow())) {
                started.add(
                        new RunId(event.taskId().orElseThrow(), event.runId().orElseThrow()));
            }
        }
        if (!started.isEmpty()) {
            Map<Long, String> names = new HashMap<>();
            tasks.list(query.toBuilder()
                            .ids(started.stream().map(RunId::task).toList())
                            .build())
                    .forEach(task -> names.put(task.id(), nameOf(task)));
            started.forEach(
                    run -> Optional.ofNullable(names.get(run.task())).ifPresent(name -> unprinted.put(run, name)));
        }
    }

    private void printThose(boolean evenIfGoingOn, Runnable beforeEach) throws IOException {
        List<Map.Entry<Run, String>> due = new ArrayList<>();
        unprinted.entrySet().removeIf(entry -> {
            Optional<Run> run = find(entry.getKey());
            boolean over = evenIfGoingOn || run.filter(Run::holding).isEmpty();
            if (over && run.isPresent()) {
                due.add(Map.entry(run.get(), entry.getValue()));
            }
            return over;
        });
        due.sort(Comparator.comparing(entry -> entry.getKey().endedAt().orElse(Instant.MAX)));
        for (Map.Entry<Run, String> entry : due) {
            print(entry.getKey(), entry.getValue(), beforeEach);
        }
    }

    private Optional<Run> find(RunId id) {
        try {
            return tasks.runs(id.task()).stream()
                    .filter(run -> run.id() == id.run())
                    .findFirst();
        } catch (NotFoundException removedByGc) {
            return Optional.empty();
        }
    }

    private void print(Run run, String name, Runnable before) throws IOException {
        before.run();
        if (!call.json()) {
            String attempt = run.number() == 1 ? "" : "attempt " + run.number() + ", ";
            call.out()
                    .line(call.out()
                            .style()
                            .bold("==> " + name + " (" + attempt + run.outcome().orElse("running") + ") <=="));
            call.out().flush();
        }
        LogPrinter printer = new LogPrinter(call, run, tail, false);
        printer.printRest();
        printer.endLine();
    }

    private static String nameOf(Task task) {
        return task.id() + " " + SafeText.fit(SafeText.line(task.key().orElse(task.title())), 200);
    }
}
