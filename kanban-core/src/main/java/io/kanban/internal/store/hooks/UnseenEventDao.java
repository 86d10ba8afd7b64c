package io.kanban.internal.store.hooks;

import io.kanban.internal.model.DeliveryNames;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.sqlobject.config.KeyColumn;
import org.jdbi.v3.sqlobject.config.ValueColumn;
import org.jdbi.v3.sqlobject.customizer.BindList;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** Tells {@code gc} what it must keep, because a hook may match it and has not yet seen it. */
public interface UnseenEventDao {
    /**
     * The name of such a hook, for each of these tasks that has one. A batch is matched by any of its tasks, so the lane
     * and the label cannot rule a task of a batch out.
     */
    @SqlQuery("SELECT t.id, min(h.name) AS hook FROM hooks h, tasks t JOIN events e ON e.task_id = t.id"
            + " WHERE t.id IN (<ids>) AND e.id > h.seen_event_id AND " + HistoryDao.HAS_STATUS
            + " AND (t.key IS NULL OR substr(t.key, 1, length('" + DeliveryNames.PREFIX + "')) <> '"
            + DeliveryNames.PREFIX + "')"
            + " AND ((t.batch IS NOT NULL AND h.kinds LIKE '%\nbatch-%')"
            + " OR (h.kinds LIKE '%\n' || " + HistoryDao.STATUS + " || '\n%' AND t.lane = coalesce(h.lane, t.lane)"
            + " AND (h.label IS NULL OR replace(t.labels, '\n' || h.label || '\n', '') <> t.labels)))"
            + " GROUP BY t.id")
    @KeyColumn("id")
    @ValueColumn("hook")
    Map<Long, String> hooksByTask(@BindList("ids") List<Long> ids);

    @SqlQuery("SELECT id FROM events WHERE task_id IS NULL AND kind = '" + HistoryDao.SCHEDULE_SKIPPED + "'"
            + " AND id > (SELECT min(seen_event_id) FROM hooks WHERE kinds LIKE '%" + HistoryDao.SCHEDULE_SKIPPED
            + "%')")
    List<Long> boardEvents();
}
