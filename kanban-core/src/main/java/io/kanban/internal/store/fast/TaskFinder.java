package io.kanban.internal.store.fast;

import io.kanban.internal.model.TaskRow;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Finds the tasks that others name. What does not exist is left out. */
public interface TaskFinder {
    Map<String, Long> idsOfKeys(Collection<String> keys);

    /** Reads at least what readiness needs. */
    List<TaskRow> readOutlines(Collection<Long> ids);
}
