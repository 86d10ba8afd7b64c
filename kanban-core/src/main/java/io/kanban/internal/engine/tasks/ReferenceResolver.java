package io.kanban.internal.engine.tasks;

import io.kanban.NotFoundException;
import io.kanban.internal.model.Definition;
import io.kanban.internal.store.fast.TaskFinder;
import io.kanban.internal.text.Checks;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** New tasks may name other tasks by id or by key. This turns all those names into ids with one look-up. */
final class ReferenceResolver {
    private final TaskFinder tasks;
    private final Map<String, Long> idsOfKeys;
    private final CreatedIds createdIds;

    /** If the roster's rows carry ids, an id names one of those rows. */
    ReferenceResolver(TaskFinder tasks, List<Definition> definitions, CreatedIds createdIds) {
        this.tasks = tasks;
        this.createdIds = createdIds;
        Set<String> keys = new HashSet<>();
        for (Definition task : definitions) {
            Stream.concat(task.parents.keySet().stream(), task.baseTask().stream())
                    .filter(reference -> !Checks.isId(reference))
                    .forEach(key -> keys.addAll(spellings(key, task)));
        }
        idsOfKeys = tasks.idsOfKeys(keys);
    }

    static NotFoundException missing(String place, String reference) {
        return new NotFoundException(
                "no_task",
                TaskCreator.at(place, "there is no task " + reference + " to depend on"),
                "Check the id or the key.");
    }

    /** Each parent's id, and whether it must succeed. An id that was given as such may yet name no task. */
    Map<Long, Boolean> parentsOf(Definition task, String place) {
        Map<Long, Boolean> parents = new LinkedHashMap<>();
        task.parents.forEach((reference, mustSucceed) ->
                parents.merge(resolve(reference, task, place), mustSucceed, Boolean::logicalOr));
        return parents;
    }

    /** The workspace with its base task's id filled in, if it has a base task. */
    Optional<String> workspaceOf(Definition task, long ownId, String place) {
        return task.baseTask().map(reference -> {
            long id = resolve(reference, task, place);
            if (tasks.readOutlines(List.of(id)).isEmpty()) {
                throw missing(place, reference);
            }
            if (id == ownId) {
                throw Checks.invalid(TaskCreator.at(place, "a worktree cannot branch from its own task"));
            }
            return Definition.TASK_WORKTREE + id;
        });
    }

    private long resolve(String reference, Definition task, String place) {
        if (!Checks.isId(reference)) {
            return spellings(reference, task).stream()
                    .map(idsOfKeys::get)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow(() -> missing(place, "'" + reference + "'"));
        }
        Long id = createdIds.rowsCarryIds()
                ? createdIds.idOfFileId(Checks.id(reference))
                : Long.valueOf(Checks.id(reference));
        if (id == null) {
            throw new NotFoundException(
                    "no_task",
                    TaskCreator.at(place, "no row has the id " + reference),
                    "Where rows carry ids, an id names a row. Name a task on the board by its key.");
        }
        if (!createdIds.rowsCarryIds() && createdIds.createdIndex(id) >= 0) {
            throw missing(place, reference); // The caller cannot have meant an id that was given out only now.
        }
        return id;
    }

    static List<String> spellings(String key, Definition task) {
        List<String> plain = task.batch == null ? List.of(key) : List.of(task.batch + "/" + key, key);
        if (task.keyScope == null) {
            return plain;
        }
        String sibling = (task.batch == null ? "" : task.batch + "/") + task.keyScope + key;
        return Stream.concat(Stream.of(sibling), plain.stream()).toList();
    }
}
