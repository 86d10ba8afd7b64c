package io.kanban.internal.engine.overview;

import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.spi.Overviews;
import io.kanban.internal.store.overview.OutlineQueries;
import io.kanban.internal.store.overview.OutlineQueries.Tally;
import io.kanban.internal.store.overview.OutlineRow;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says which node of a graph stands for a task: its own, or its fold. It counts each fold once. */
final class GraphNodes {
    /**
     * @param sample the task, or the member through which the fold was found
     * @param members null unless it is a fold
     */
    record Drawn(
            Overviews.Node node,
            OutlineRow sample,
            @Nullable Tally members) {
        String name() {
            return node.name();
        }

        /** The range of ids in which there is no task but its own, around a task that it stands for. */
        long first(OutlineRow task) {
            return members != null && isUnbroken(members) ? members.first() : task.id();
        }

        long last(OutlineRow task) {
            return members != null && isUnbroken(members) ? members.last() : task.id();
        }

        private static boolean isUnbroken(Tally members) {
            return members.last() - members.first() + 1 == members.size();
        }
    }

    private final ReadContext context;
    private final OutlineQueries queries;
    private final Map<Long, Tally> subtasks = new HashMap<>();
    private final Map<List<String>, Tally> matrices = new HashMap<>();
    private final Map<String, Drawn> folds = new HashMap<>();
    private final Set<Long> apart = new HashSet<>();

    GraphNodes(ReadContext context, OutlineQueries queries) {
        this.context = context;
        this.queries = queries;
    }

    /** Gives the task a node of its own, beside its fold, which still counts it. */
    void setApart(long id) {
        apart.add(id);
    }

    Drawn of(OutlineRow task) {
        Drawn fold = apart.contains(task.id()) ? null : foldOf(task);
        return fold != null ? fold : new Drawn(single(task), task, null);
    }

    static Overviews.Node single(OutlineRow task) {
        return new Overviews.Node(
                Long.toString(task.id()), task.title(), HolderFinder.outline(task), Map.of(task.status(), 1L));
    }

    @Nullable
    Drawn foldOf(OutlineRow task) {
        String matrix = task.matrix();
        Tally members;
        if (task.isSubtask()) {
            members = subtasks.computeIfAbsent(
                    task.spawner(),
                    id -> FoldMembers.subtasksOf(context, queries, id).tally());
        } else if (matrix != null) {
            members = cellsWith(task, matrix);
        } else {
            return null;
        }
        if (members.size() <= FoldKind.MOST_UNFOLDED) {
            return null;
        }
        FoldKind kind = matrix == null ? FoldKind.SUBTASKS : FoldKind.CELLS;
        return folds.computeIfAbsent(kind.nameFor(matrix == null ? task.spawner() : members.first()), name -> {
            String of = matrix != null
                    ? matrix
                    : queries.byIds(List.of(task.spawner())).get(0).title();
            return new Drawn(new Overviews.Node(name, kind.titleFor(of), null, members.counts()), task, members);
        });
    }

    private Tally cellsWith(OutlineRow cell, String matrix) {
        List<String> name = List.of(String.valueOf(cell.batch()), matrix);
        Tally known = matrices.get(name);
        if (known == null || cell.id() < known.first() || cell.id() > known.last()) {
            known = FoldMembers.cellsWith(context, queries, cell).tally();
            matrices.put(name, known);
        }
        return known;
    }
}
