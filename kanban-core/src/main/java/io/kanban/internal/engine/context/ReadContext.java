package io.kanban.internal.engine.context;

import io.kanban.ClaimRef;
import io.kanban.NotFoundException;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.spi.Overviews;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.EdgeTable;
import io.kanban.internal.store.fast.RunTable;
import io.kanban.internal.store.fast.TaskTable;
import io.kanban.internal.store.overview.LargeSets;
import io.kanban.internal.store.overview.RelativeQueries;
import io.kanban.internal.store.overview.SetCopy;
import io.kanban.internal.store.overview.TaskSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a use case can read in its transaction, at one instant. */
public class ReadContext {
    public final Engine engine;
    public final Transaction transaction;
    public final long now;
    public final TaskTable tasks;
    public final RunTable runs;
    public final EdgeTable edges;

    private final @Nullable Map<String, LaneRow> knownLanes;

    ReadContext(Engine engine, Transaction transaction) {
        this(engine, transaction, null);
    }

    ReadContext(Engine engine, Transaction transaction, @Nullable Map<String, LaneRow> knownLanes) {
        this.knownLanes = knownLanes;
        this.engine = engine;
        this.transaction = transaction;
        now = transaction.now();
        tasks = new TaskTable(transaction);
        runs = new RunTable(transaction);
        edges = new EdgeTable(transaction);
    }

    public static NotFoundException noSuchTask(Object reference) {
        return new NotFoundException("no_task", "there is no task " + reference, "`kanban list` shows the tasks.");
    }

    public final BoardLocation boardLocation() {
        return engine.store().boardLocation();
    }

    /** The lanes that have settings. */
    public final Map<String, LaneRow> lanes() {
        return knownLanes != null ? knownLanes : engine.lanes(transaction);
    }

    public final LaneRow lane(String name) {
        LaneRow lane = lanes().get(name);
        return lane != null ? lane : new LaneRow(name);
    }

    public final boolean hasCommand(TaskRow task) {
        return !EffectiveSettings.command(task.definition, lane(task.lane())).isEmpty();
    }

    public final TaskRow task(long id) {
        return inOrder(List.of(id), tasks.read(List.of(id))).get(0);
    }

    /** The task's open run, if the claim has its token. */
    public final Optional<RunRow> openRun(ClaimRef claim) {
        return Tokens.openRun(runs.holdingOf(List.of(claim.taskId())).get(claim.taskId()), claim);
    }

    public final void requireTask(long id) {
        inOrder(List.of(id), tasks.readOutlines(List.of(id)));
    }

    /** Whether lists of a task's parents or children are cut short. See {@link Engine#forViews}. */
    public boolean isForViews() {
        return engine.largeSets() != null;
    }

    /** An up-to-date copy, if this read is for a view and the set is large. */
    public final Optional<SetCopy> copyOf(TaskSet set) {
        LargeSets sets = engine.largeSets();
        return sets != null && isForViews() ? sets.of(transaction, now, set) : Optional.empty();
    }

    public final Task view(TaskRow task) {
        return views(List.of(task)).get(0);
    }

    public final List<Task> views(List<TaskRow> rows) {
        return List.copyOf(taskViews(rows));
    }

    public final List<TaskView> taskViews(List<TaskRow> rows) {
        Set<Long> children = new HashSet<>();
        Map<Long, List<Edge>> parents = new HashMap<>();
        for (TaskRow row : rows) {
            if (row.parentCount > Overviews.MOST_RELATIVES && isForViews()) {
                parents.put(row.id, new RelativeQueries(transaction).firstParents(row.id, Overviews.MOST_RELATIVES));
            } else if (row.parentCount > 0) {
                children.add(row.id);
            }
        }
        for (Edge edge : edges.toChildren(children)) {
            parents.computeIfAbsent(edge.child(), child -> new ArrayList<>()).add(edge);
        }
        List<TaskView> views = new ArrayList<>(rows.size());
        for (TaskRow row : rows) {
            views.add(new TaskView(row, lane(row.lane()), parents.getOrDefault(row.id, List.of()), now));
        }
        return views;
    }

    /** For a task whose dependencies are not stored yet. */
    public final TaskView viewWithParents(TaskRow row, List<Edge> parents) {
        return new TaskView(row, lane(row.lane()), parents, now);
    }

    public final Run view(RunRow run) {
        return view(run, null);
    }

    public final Run view(RunRow run, @Nullable String result) {
        return new RunView(run, !run.dispatched || boardLocation().spansHosts(), result);
    }

    /** The rows in the order of the ids, each once. Throws if one is missing. */
    public static List<TaskRow> inOrder(Collection<Long> ids, List<TaskRow> rows) {
        Map<Long, TaskRow> byId = byId(rows);
        List<TaskRow> ordered = new ArrayList<>(rows.size());
        for (long id : new LinkedHashSet<>(ids)) {
            TaskRow row = byId.get(id);
            if (row == null) {
                throw noSuchTask(id);
            }
            ordered.add(row);
        }
        return ordered;
    }

    public static Map<Long, TaskRow> byId(List<TaskRow> rows) {
        Map<Long, TaskRow> byId = new HashMap<>();
        for (TaskRow row : rows) {
            byId.put(row.id, row);
        }
        return byId;
    }
}
