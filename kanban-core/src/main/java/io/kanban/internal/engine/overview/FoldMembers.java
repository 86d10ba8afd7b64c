package io.kanban.internal.engine.overview;

import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.store.overview.OutlineQueries;
import io.kanban.internal.store.overview.OutlineQueries.Tally;
import io.kanban.internal.store.overview.OutlineRow;
import io.kanban.internal.store.overview.SetCopy;
import io.kanban.internal.store.overview.TaskSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The tasks of a fold. They come from a copy if the server keeps one, and otherwise from the database. */
sealed interface FoldMembers {
    Tally tally();

    /** With no statuses, the tasks may have any. */
    List<OutlineRow> page(Set<TaskStatus> statuses, long after, int most);

    static FoldMembers subtasksOf(ReadContext context, OutlineQueries queries, long spawner) {
        TaskSet set = TaskSet.subtasksOf(spawner);
        return context.copyOf(set).<FoldMembers>map(Copied::new).orElseGet(() -> new Stored(queries, set));
    }

    static FoldMembers cellsWith(ReadContext context, OutlineQueries queries, OutlineRow cell) {
        return Optional.ofNullable(cell.batch())
                .flatMap(batch -> context.copyOf(TaskSet.batch(batch)))
                .<FoldMembers>map(batch -> new Copied(batch.cellsWith(cell)))
                .orElseGet(() -> new Stored(queries, queries.cellsWith(cell)));
    }

    record Copied(SetCopy copy) implements FoldMembers {
        @Override
        public Tally tally() {
            return copy.tally();
        }

        @Override
        public List<OutlineRow> page(Set<TaskStatus> statuses, long after, int most) {
            return copy.page(statuses, after, most);
        }
    }

    record Stored(OutlineQueries queries, TaskSet set) implements FoldMembers {
        @Override
        public Tally tally() {
            return queries.tally(set);
        }

        @Override
        public List<OutlineRow> page(Set<TaskStatus> statuses, long after, int most) {
            return queries.page(set, statuses, after, most);
        }
    }
}
