package io.kanban.internal.engine.tasks;

import io.kanban.InvalidInputException;
import io.kanban.NotFoundException;
import io.kanban.internal.engine.context.Cascade;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.Cycles;
import io.kanban.internal.rules.ParentState;
import io.kanban.internal.rules.Readiness;
import io.kanban.internal.spi.ImportRow;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The second pass of a {@link TaskCreator}: resolves references, adds the edges, and refuses a cycle. */
public final class DependencyResolver {

    private final WriteContext write;
    private final CreatedIds createdIds;
    private final boolean importing;
    private final IntStream.Builder innerParents = IntStream.builder();
    private final IntStream.Builder innerChildren = IntStream.builder();

    /** The new tasks that {@link EarlyLinks} has linked, by their places among those created. */
    private final BitSet linkedEarly = new BitSet();

    private boolean anyForward;
    private int nextRow;

    DependencyResolver(WriteContext write, CreatedIds createdIds, boolean importing) {
        this.importing = importing;
        this.write = write;
        this.createdIds = createdIds;
    }

    public static boolean hasReferences(Definition task) {
        return !task.parents.isEmpty() || task.baseTask().isPresent();
    }

    /** Stores edges that are counted already. Their tasks are passed over later. */
    void storeEarly(List<Edge> edges) {
        write.edges.insert(edges);
        for (Edge edge : edges) {
            linkedEarly.set(createdIds.createdIndex(edge.child()));
            noteForCycleCheck(edge.parent(), edge.child());
        }
    }

    void wire(Iterable<ImportRow> rows) {
        TaskCreator.inChunks(rows, this::wireChunk);
        if (anyForward) {
            List<Integer> cycle = Cycles.find(
                    createdIds.createdCount(),
                    innerParents.build().toArray(),
                    innerChildren.build().toArray());
            if (!cycle.isEmpty()) {
                throw DependencyEditor.cycle(cycle.stream()
                        .map(index -> nameOf(createdIds.createdId(index)))
                        .toList());
            }
        }
    }

    private void wireChunk(List<ImportRow> chunk) {
        ReferenceResolver references = new ReferenceResolver(
                write.tasks,
                chunk.stream().map(row -> Definition.of(row.task())).toList(),
                createdIds);
        Map<Long, Map<Long, Boolean>> parentsByChild = new LinkedHashMap<>();
        Map<Long, String> places = new HashMap<>();
        Map<Integer, ImportRow> existing = new HashMap<>();
        for (ImportRow source : chunk) {
            int row = nextRow++;
            Definition task = Definition.of(source.task());
            long id = createdIds.idOf(row);
            if (!createdIds.wasCreated(row)) {
                existing.put(row, source);
                continue;
            }
            if (!task.parents.isEmpty() && !linkedEarly.get(createdIds.createdIndex(id))) {
                Map<Long, Boolean> parents = references.parentsOf(task, source.place());
                parentsByChild.put(id, parents);
                parents.keySet().forEach(parent -> places.putIfAbsent(parent, source.place()));
            }
            references
                    .workspaceOf(task, id, source.place())
                    .ifPresent(workspace -> write.tasks.updateWorkspace(id, workspace));
        }
        link(parentsByChild, places);
        compare(existing, references);
    }

    private void link(Map<Long, Map<Long, Boolean>> parentsByChild, Map<Long, String> placesOfParents) {
        Set<Long> involved = new HashSet<>(placesOfParents.keySet());
        involved.addAll(parentsByChild.keySet());
        Map<Long, TaskRow> tasks = ReadContext.byId(write.tasks.lockOutlines(involved));
        List<Edge> edges = new ArrayList<>();
        List<TaskRow> children = new ArrayList<>();
        parentsByChild.forEach((childId, parents) -> {
            TaskRow child = Objects.requireNonNull(tasks.get(childId));
            children.add(child);
            parents.forEach((parentId, mustSucceed) -> {
                TaskRow parent = tasks.get(parentId);
                if (parent == null) {
                    throw ReferenceResolver.missing(placesOfParents.getOrDefault(parentId, ""), parentId.toString());
                }
                if (parent.id == child.id) {
                    throw DependencyEditor.cycle(List.of(nameOf(child.id)));
                }
                edges.add(new Edge(parent.id, child.id, mustSucceed));
                Readiness.countParent(child, ParentState.of(parent), mustSucceed, 1);
                noteForCycleCheck(parent.id, child.id);
            });
        });
        write.edges.insert(edges);
        // Only now, so that every count above saw the statuses from before this chunk, which the cascade corrects.
        children.forEach(child -> Cascade.reconsider(write, child, false));
        write.tasks.updateReadiness(children);
        write.flush();
    }

    /** An existing task cannot depend on a new one, so a cycle lies among the new ones, and has a forward edge. */
    private void noteForCycleCheck(long parent, long child) {
        int parentIndex = createdIds.createdIndex(parent);
        if (parentIndex >= 0) {
            innerParents.add(parentIndex);
            innerChildren.add(createdIds.createdIndex(child));
            anyForward |= parent > child;
        }
    }

    private void compare(Map<Integer, ImportRow> askedByRow, ReferenceResolver references) {
        Set<Long> ids = askedByRow.keySet().stream().map(createdIds::idOf).collect(Collectors.toSet());
        Map<Long, Map<Long, Boolean>> stored = new HashMap<>();
        for (Edge edge : write.edges.toChildren(ids)) {
            stored.computeIfAbsent(edge.child(), child -> new HashMap<>()).put(edge.parent(), edge.mustSucceed());
        }
        askedByRow.forEach((row, source) -> {
            Definition asked = Definition.of(source.task());
            long id = createdIds.idOf(row);
            try {
                boolean otherBase = references
                        .workspaceOf(asked, id, "")
                        .filter(workspace -> !workspace.equals(write.task(id).definition.workspace))
                        .isPresent();
                if (otherBase || !references.parentsOf(asked, "").equals(stored.getOrDefault(id, Map.of()))) {
                    createdIds.markDiffering(row);
                }
            } catch (NotFoundException | InvalidInputException unusable) {
                createdIds.markDiffering(row);
            }
            if (importing && createdIds.differs(row) && createdIds.createdIndex(id) >= 0) {
                throw TaskCreator.repeatedKey(source);
            }
        });
    }

    /** The ids of new tasks are about to be rolled back, so they would mean nothing in an error. */
    private String nameOf(long id) {
        Definition task = write.task(id).definition;
        return task.key != null ? task.key : "\"" + task.title + "\"";
    }
}
