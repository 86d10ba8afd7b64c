package io.kanban.internal.engine.tasks;

import io.kanban.ClaimRef;
import io.kanban.ConflictException;
import io.kanban.CreatedTask;
import io.kanban.NewTask;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.SubtaskCounter;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.flow.ClaimedTask;
import io.kanban.internal.engine.flow.Replay;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.model.Variables;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.rules.ParentState;
import io.kanban.internal.spi.FlowBackend;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.store.flow.FlowDao;
import io.kanban.internal.store.flow.SubtaskDao;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spawns subtasks: a {@link TaskCreator} whose tasks inherit from their spawner, and are recognised within it. */
public final class SubtaskCreator implements TaskIdentities {
    private static final int MOST_AT_ONCE = 1_000_000;

    private final WriteContext write;
    private final TaskRow spawner;
    private final RunRow run;
    private final SubtaskDao subtasks;
    private final SubtaskFingerprints fingerprints;

    /** What the keys of this round's subtasks start with, since keys are unique on the whole board. */
    private final String keyScope;

    private final boolean firstRound;
    private final List<Long> replaced = new ArrayList<>();

    private int rows;
    private long created;
    private boolean anyParent;

    private SubtaskCreator(WriteContext write, ClaimRef claim, Iterable<ImportRow> asked) {
        this.write = write;
        if (write.transaction.dialect().writersOverlap() && anyHasParents(asked)) {
            write.transaction.dialect().lock("graph"); // Before any row, as in a link.
        }
        ClaimedTask claimed = ClaimedTask.lock(write, claim, "subtasks");
        spawner = claimed.task();
        run = claimed.run();
        subtasks = write.transaction.dao(SubtaskDao.class);
        int round = write.transaction.dao(FlowDao.class).round(spawner.id);
        firstRound = round == 1;
        keyScope = "task-" + spawner.id + (firstRound ? "" : "." + round) + "/";
        fingerprints = new SubtaskFingerprints(subtasks, spawner.id, run.number);
    }

    public static List<CreatedTask> spawn(WriteContext write, ClaimRef claim, List<NewTask> tasks) {
        return run(write, claim, TaskCreator.rowsOf(tasks), TaskCreator.Purpose.CREATE)
                .answers();
    }

    public static FlowBackend.Spawned spawnRows(WriteContext write, ClaimRef claim, Iterable<ImportRow> rows) {
        CreatedIds ids = run(write, claim, rows, TaskCreator.Purpose.IMPORT).createdIds();
        return new FlowBackend.Spawned(
                IntStream.range(0, ids.size()).mapToObj(ids::idOf).toList(), ids.summary());
    }

    private static TaskCreator run(
            WriteContext write, ClaimRef claim, Iterable<ImportRow> rows, TaskCreator.Purpose purpose) {
        SubtaskCreator spawn = new SubtaskCreator(write, claim, rows);
        TaskCreator creator = new TaskCreator(write, ImportRow.map(rows, spawn::inherit), purpose, spawn);
        creator.run();
        if (!spawn.replaced.isEmpty()) {
            Replay.cancelReplaced(write, spawn.replaced);
        }
        if (spawn.created > 0) {
            if (spawn.anyParent) {
                DependencyEditor.refuseCycleThrough(write, spawn.spawner.id);
            }
            write.event(spawn.spawner.id, spawn.run.id, "spawned", Map.of("subtasks", spawn.created));
        }
        return creator;
    }

    private static boolean anyHasParents(Iterable<ImportRow> rows) {
        boolean any = false;
        // To the end, so that a file is closed.
        for (ImportRow row : rows) {
            any |= !Definition.of(row.task()).parents.isEmpty();
        }
        return any;
    }

    private ImportRow inherit(ImportRow row) {
        Definition asked = Definition.of(row.task());
        Definition from = spawner.definition;
        Definition task = asked.copy();
        task.asSpawned = asked;
        task.keyScope = keyScope;
        task.key = asked.key == null ? null : keyScope + asked.key;
        task.batch = asked.batch != null ? asked.batch : from.batch;
        task.labels = asked.labels.isEmpty() ? from.labels : asked.labels;
        task.priority = asked.priorityNamed ? asked.priority : from.priority;
        task.cwd = asked.cwd != null ? asked.cwd : from.cwd;
        task.createdFrom = EffectiveSettings.directory(from, write.lane(from.lane));
        if (asked.env.isEmpty()) {
            task.env = from.env;
        } else {
            Variables variables = new Variables(from.env);
            asked.env.forEach(variables::set);
            task.env = variables.toMap();
        }
        return new ImportRow(row.place(), row.fileId(), task.toNewTask(), row.past());
    }

    @Override
    public String identify(ImportRow row, Definition task) {
        if (++rows > MOST_AT_ONCE) {
            throw Checks.invalid(TaskCreator.at(row.place(), "the limit is 1,000,000 subtasks at once"));
        }
        if (task.key != null) {
            Checks.atMost(
                    TaskCreator.at(row.place(), "with '" + keyScope + "' before it, the key"),
                    task.key,
                    Checks.MAX_LINE_CHARS);
        }
        anyParent |= !task.parents.isEmpty();
        return fingerprints.of(Objects.requireNonNull(task.asSpawned));
    }

    @Override
    public Map<String, TaskRow> find(WriteContext context, Set<String> names) {
        if (!firstRound) {
            replaced.addAll(Replay.forgetReplaced(write, spawner, names));
        }
        Map<String, Long> ids = subtasks.byFingerprints(names);
        Map<Long, TaskRow> tasks = ReadContext.byId(context.tasks.read(ids.values()));
        Map<String, TaskRow> found = new HashMap<>();
        ids.forEach((fingerprint, id) -> found.put(fingerprint, Objects.requireNonNull(tasks.get(id))));
        return found;
    }

    @Override
    public void insert(WriteContext context, List<TaskRow> tasks, List<@Nullable String> names) {
        if (tasks.isEmpty()) {
            return;
        }
        requireFreeKeys(tasks);
        FlowDao.Counts counts = FlowDao.Counts.NONE;
        for (TaskRow task : tasks) {
            task.flow.spawnedBy(spawner.id);
            ParentState state = ParentState.of(task);
            counts = counts.plus(state.open, state.broken, false);
        }
        context.tasks.insert(tasks);
        subtasks.insert(
                tasks.stream().map(task -> task.id).toList(),
                names.stream().filter(Objects::nonNull).toList(),
                spawner.id,
                run.number);
        SubtaskCounter.add(context, spawner, counts);
        created += tasks.size();
    }

    private void requireFreeKeys(List<TaskRow> tasks) {
        List<String> keys = tasks.stream()
                .map(task -> task.definition.key)
                .filter(Objects::nonNull)
                .toList();
        write.tasks.idsOfKeys(keys).forEach((key, owner) -> {
            throw new ConflictException(
                    "key_taken",
                    "key '" + key + "' belongs to task " + owner + ", which is not a subtask of task " + spawner.id,
                    "Change that task's key, or give the subtask another.");
        });
    }
}
