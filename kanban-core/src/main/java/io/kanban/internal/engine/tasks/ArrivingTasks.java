package io.kanban.internal.engine.tasks;

import io.kanban.CreatedTask;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.TaskView;
import io.kanban.internal.model.Arrival;
import io.kanban.internal.model.ArrivingTask;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.model.UnreadableTask;
import io.kanban.internal.rules.Cycles;
import io.kanban.internal.rules.ParentState;
import io.kanban.internal.rules.Readiness;
import io.kanban.internal.rules.StateMachine;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.JoinedTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Creates tasks in a transaction of the caller's. A single task that names no other is stored as an {@link ArrivingTask}.
 * Otherwise each gets its row at once, because it may have to wait for a locked parent, and must be found meanwhile. The
 * row is archived, which keeps it out of lists and counts until the board takes in its {@link Arrival}. Parents are
 * looked up here, for the sake of a clear error, but they are linked only then, because linking locks them.
 */
public final class ArrivingTasks {
    private final ReadContext context;
    private final JoinedTransaction joined;
    private final JoinedTaskFinder finder;
    private final List<ImportRow> rows;

    /** The tasks that this call has inserted, by id. */
    private final Map<Long, TaskRow> inserted = new LinkedHashMap<>();

    private final Map<Long, List<Edge>> parents = new HashMap<>();

    private ArrivingTasks(ReadContext context, JoinedTransaction joined, List<ImportRow> rows) {
        this.context = context;
        this.joined = joined;
        finder = new JoinedTaskFinder(context);
        this.rows = rows;
    }

    /** The usual case, in one statement. Empty if it is not that case, and nothing was done. */
    public static Optional<CreatedTask> tryCreate(ReadContext lastSeen, JoinedTransaction joined, NewTask task) {
        Definition definition = TaskCreator.toStore(new ImportRow("", null, task, null));
        if (DependencyResolver.hasReferences(definition) || definition.verify != null) {
            return Optional.empty();
        }
        OptionalLong id = joined.tryInsert(
                new ArrivingTask(0, lastSeen.now, lastSeen.engine.actor(), definition),
                lastSeen.transaction.lanesStamp());
        return id.isEmpty()
                ? Optional.empty()
                : Optional.of(asAtCommit(lastSeen, hiddenRow(id.getAsLong(), definition, lastSeen.now), List.of()));
    }

    public static List<CreatedTask> create(ReadContext context, JoinedTransaction joined, List<NewTask> tasks) {
        return tasks.isEmpty() ? List.of() : new ArrivingTasks(context, joined, TaskCreator.rowsOf(tasks)).run();
    }

    /** The row that the task gets if it is taken in now. */
    public static TaskRow rowOf(ArrivingTask arriving, long now) {
        TaskRow task = hiddenRow(arriving.id(), arriving.definition(), arriving.createdAt());
        show(task, now);
        return task;
    }

    private List<CreatedTask> run() {
        List<Definition> asked = rows.stream().map(TaskCreator::toStore).toList();
        long[] ids = context.transaction.dialect().nextIds(Dialect.IdKind.TASK, asked.size());
        Set<String> keys = new HashSet<>();
        for (int i = 0; i < ids.length; i++) {
            Definition definition = asked.get(i);
            if (definition.key == null || keys.add(definition.key)) {
                inserted.put(ids[i], hiddenRow(ids[i], definition, context.now));
            }
        }
        // Inserting comes before any reading. Under SERIALIZABLE, two callers that each look for a key and then add
        // one would be taken to conflict, even if their keys differ.
        for (TaskRow taken : joined.insertUnlessTaken(context.transaction, List.copyOf(inserted.values()))) {
            inserted.remove(taken.id);
        }
        resolveReferences(ids, asked);
        joined.announce(inserted.keySet().stream().map(this::arrival).toList());
        return answers(ids, asked);
    }

    private void resolveReferences(long[] ids, List<Definition> asked) {
        ReferenceResolver references = new ReferenceResolver(finder, asked, new CreatedIds());
        Map<Long, String> placesOfParents = new HashMap<>();
        for (int i = 0; i < ids.length; i++) {
            TaskRow task = inserted.get(ids[i]);
            if (task == null) {
                continue;
            }
            String place = rows.get(i).place();
            TaskCreator.requireCommandToVerify(context, task, place);
            references.parentsOf(task.definition, place).forEach((parent, mustSucceed) -> {
                parents.computeIfAbsent(task.id, id -> new ArrayList<>()).add(new Edge(parent, task.id, mustSucceed));
                placesOfParents.putIfAbsent(parent, place);
            });
            references.workspaceOf(task.definition, task.id, place).ifPresent(workspace -> {
                context.tasks.updateWorkspace(task.id, workspace);
                task.definition.workspace = workspace;
            });
        }
        Map<Long, TaskRow> found = ReadContext.byId(finder.readOutlines(placesOfParents.keySet()));
        parents.forEach((child, edges) -> edges.forEach(edge -> {
            TaskRow parent = found.get(edge.parent());
            if (parent == null) {
                throw ReferenceResolver.missing(placesOfParents.getOrDefault(edge.parent(), ""), "" + edge.parent());
            }
            Readiness.countParent(
                    Objects.requireNonNull(inserted.get(child)), ParentState.of(parent), edge.mustSucceed(), 1);
        }));
        requireNoCycle();
    }

    /** An existing task cannot depend on a new one, so a cycle lies among the new ones. */
    private void requireNoCycle() {
        List<TaskRow> tasks = List.copyOf(inserted.values());
        Map<Long, Integer> positions = new HashMap<>();
        tasks.forEach(task -> positions.put(task.id, positions.size()));
        IntStream.Builder from = IntStream.builder();
        IntStream.Builder to = IntStream.builder();
        parents.forEach((child, edges) -> edges.forEach(edge -> {
            Integer parent = positions.get(edge.parent());
            if (parent != null) {
                from.add(parent);
                to.add(Objects.requireNonNull(positions.get(child)));
            }
        }));
        List<Integer> cycle =
                Cycles.find(tasks.size(), from.build().toArray(), to.build().toArray());
        if (!cycle.isEmpty()) {
            throw DependencyEditor.cycle(cycle.stream()
                    .map(position -> tasks.get(position).definition)
                    .map(task -> Objects.requireNonNullElse(task.key, task.title))
                    .toList());
        }
    }

    private Arrival arrival(long id) {
        Map<String, Boolean> needs = new HashMap<>();
        parents.getOrDefault(id, List.of()).forEach(edge -> needs.put("" + edge.parent(), edge.mustSucceed()));
        return new Arrival(0, id, Arrival.TASK, context.engine.actor(), null, FlatJson.object(needs));
    }

    private List<CreatedTask> answers(long[] ids, List<Definition> asked) {
        Set<String> repeated = new HashSet<>();
        for (int i = 0; i < ids.length; i++) {
            if (!inserted.containsKey(ids[i])) {
                repeated.add(Objects.requireNonNull(asked.get(i).key));
            }
        }
        List<TaskRow> holders = finder.read(finder.idsOfKeys(repeated).values());
        holders.stream().filter(ArrivingTasks::isHidden).forEach(task -> show(task, context.now));
        Map<String, TaskView> existing = new HashMap<>();
        context.taskViews(holders).forEach(task -> task.key().ifPresent(key -> existing.put(key, task)));

        List<CreatedTask> answers = new ArrayList<>();
        for (int i = 0; i < ids.length; i++) {
            TaskRow task = inserted.get(ids[i]);
            if (task != null) {
                answers.add(asAtCommit(context, task, parents.getOrDefault(task.id, List.of())));
                continue;
            }
            String key = Objects.requireNonNull(asked.get(i).key);
            TaskView holder = existing.get(key);
            answers.add(
                    holder == null
                            ? UnreadableTask.newerThanSnapshot(key)
                            : new TaskView.Created(
                                    holder, false, asked.get(i).differsFrom(Definition.of(holder.definition()))));
        }
        return List.copyOf(answers);
    }

    private static TaskRow hiddenRow(long id, Definition definition, long now) {
        TaskRow task = new TaskRow(id, definition, definition.triage ? TaskStatus.TRIAGE : TaskStatus.TODO);
        task.createdAt = now;
        task.updatedAt = now;
        task.archived = true;
        task.version = 0;
        return task;
    }

    /** Whether the task's arrival is still to be taken in. Every other task has a version of at least 1. */
    private static boolean isHidden(TaskRow task) {
        return task.version == 0;
    }

    private static CreatedTask asAtCommit(ReadContext context, TaskRow task, List<Edge> parents) {
        show(task, context.now);
        return new TaskView.Created(context.viewWithParents(task, parents), true, false);
    }

    private static void show(TaskRow task, long now) {
        task.version = 1;
        StateMachine.move(task, Readiness.afterParentsChanged(task, false, now), now);
    }
}
