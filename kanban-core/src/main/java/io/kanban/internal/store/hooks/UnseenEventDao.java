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
     * Counts the events of the task {@code t} that the hook {@code h} may match. A batch is matched by any of its tasks,
     * so a lane or a label cannot rule a task of a batch out. As a join, PostgreSQL may read every event for each task.
     */
    String UNSEEN_MATCHES = "(SELECT count(*)" + HistoryDao.OF_TASK + " AND s.id + 0 > h.seen_event_id"
            + " AND ((t.batch IS NOT NULL AND h.kinds LIKE '%\nbatch-%')"
            + " OR (h.kinds LIKE '%\n' || " + HistoryDao.STATUS + " || '\n%' AND t.lane = coalesce(h.lane, t.lane)"
            + " AND (h.label IS NULL OR replace(t.labels, '\n' || h.label || '\n', '') <> t.labels))))";

    /** The name of such a hook, for each of these tasks that has one. */
    @SqlQuery("SELECT id, hook FROM (SELECT t.id, (SELECT min(h.name) FROM hooks h WHERE " + UNSEEN_MATCHES
            + " > 0) AS hook FROM tasks t WHERE t.id IN (<ids>) AND (t.key IS NULL OR substr(t.key, 1, length('"
            + DeliveryNames.PREFIX + "')) <> '" + DeliveryNames.PREFIX + "')) found WHERE hook IS NOT NULL")
    @KeyColumn("id")
    @ValueColumn("hook")
    Map<Long, String> hooksByTask(@BindList("ids") List<Long> ids);

    @SqlQuery("SELECT id FROM events WHERE task_id IS NULL AND kind = '" + HistoryDao.SCHEDULE_SKIPPED + "'"
            + " AND id > (SELECT min(seen_event_id) FROM hooks WHERE kinds LIKE '%" + HistoryDao.SCHEDULE_SKIPPED
            + "%')")
    List<Long> boardEvents();
}
