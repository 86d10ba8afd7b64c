package io.kanban.internal.engine.batches;

import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.store.dao.TaskFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Cuts a list of tasks into groups that are safe to load whole, since one task can take megabytes. */
final class TaskGroups {
    /** The most ids to give to {@link #of}. */
    static final int MOST = 256;

    private static final long MOST_BYTES = 4 << 20;

    private TaskGroups() {}

    /** The ids in their order. No group is empty. */
    static List<List<Long>> of(ReadContext context, List<Long> ids) {
        Map<Long, Long> sizes = TaskFilter.bytesOf(context.transaction, ids);
        List<List<Long>> groups = new ArrayList<>();
        int from = 0;
        long bytes = 0;
        for (int to = 1; to <= ids.size(); to++) {
            bytes += sizes.getOrDefault(ids.get(to - 1), 0L);
            if (bytes >= MOST_BYTES || to == ids.size()) {
                groups.add(ids.subList(from, to));
                from = to;
                bytes = 0;
            }
        }
        return groups;
    }
}
