package io.kanban.internal.spi;

import io.kanban.Board;
import io.kanban.Claims;
import io.kanban.Hooks;
import io.kanban.InvalidInputException;
import io.kanban.Run;
import io.kanban.Schedules;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.Tasks;
import io.kanban.internal.model.TaskLine;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The side of a {@link Board} that only this project's own modules use. */
public interface BoardInternals {
    static BoardInternals of(Board board) {
        if (board.internals() instanceof Source source) {
            return source.boardInternals();
        }
        throw new InvalidInputException(
                "invalid_input",
                board.getClass().getName() + " does not lead to a board that Kanban opened",
                "A wrapper of Board must pass internals() on to the board that it wraps.");
    }

    /** What {@link Board#internals} gives. */
    interface Source {
        BoardInternals boardInternals();
    }

    /** Throws if the board has been closed. It does not call the database. */
    void requireOpen();

    MaintenanceInternals maintenanceInternals();

    BoardLocation boardLocation();

    Supervision supervision();

    ReviewBackend reviewBackend();

    WorkerBackend workerBackend();

    TaskImporter importing();

    Tasks tasks();

    Claims claims();

    FlowBackend flows();

    Overviews overviews();

    Schedules schedules();

    Hooks hooks();

    Deliveries deliveries();

    Ticker ticker();

    Wakeups wakeups();

    /** False if the board's server is a standby, or has been made read-only. */
    boolean takesWrites();

    /** The size of the pool that kanban keeps for a board on a server. It is the largest int if there is no such pool. */
    int mostConnections();

    /** Like {@link Tasks#list}, for a caller that will take every task. A long list is read ahead on another thread. */
    Stream<Task> listAhead(TaskQuery query);

    /** The same, with only what a list shows. */
    Stream<TaskLine> lines(TaskQuery query);

    /** The latest run of each of these tasks that has one, by the task's id. The runs carry no results. */
    Map<Long, Run> lastRuns(List<Long> taskIds);

    /** The ids of the ready tasks in the query's lanes, batch and labels, in the order of claims, up to its limit. */
    List<Long> queue(TaskQuery query);

    /** The keys of the newest tasks that are not archived, of those that start with the prefix. */
    List<String> keysStartingWith(String prefix, int most);

    /** Some of the labels that contain the text, of tasks that are not archived, in order. */
    List<String> labelsContaining(String part, int most);

    /**
     * The board for a server's views, whose reads cost little more for a huge batch than for a small one. It keeps copies
     * of large batches, so make it once. It lists at most {@link Overviews#MOST_RELATIVES} of a task's parents or children.
     */
    Board forViews();

    /** See {@link Board#ifVersion}. */
    Board ifVersion(long id, long version);

    /** A view that runs the check before a write upgrades the board. The check throws to prevent that, and the write. */
    Board beforeUpgrade(Runnable check);

    /** The name of every batch, newest first. Unlike {@link Tasks#batches()}, it counts nothing. */
    Stream<String> batchNames();

    /** The board's time: the injected clock's, this machine's or the server's. */
    Instant now();
}
