package io.kanban.internal.maintenance.doctor;

import io.kanban.internal.maintenance.support.ResourceUserDao;
import io.kanban.internal.model.Takers;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** Checks what claims keep about limits against the tasks and the runs. A fault here could leave a task waiting for ever. */
interface LimitInvariantDao {
    /** Each task that queues for resources, and each whose run holds some. */
    String USERS = "(SELECT id AS task, 0 AS holding, resources FROM tasks WHERE resources IS NOT NULL AND "
            + ResourceUserDao.QUEUES
            + " UNION ALL SELECT task_id, 1, resources FROM runs WHERE holding = 1 AND resources IS NOT NULL)";

    String EXAMPLES = " LIMIT " + Invariants.EXAMPLES;

    default List<String> faults() {
        return Stream.of(userFaults("\n"), heldTaskFaults(), closedGroupFaults())
                .flatMap(List::stream)
                .toList();
    }

    @SqlQuery("""
            SELECT 'task ' || task || ' is not listed with exactly its resources' FROM (
                SELECT task, holding, length(resources) - length(replace(resources, :lineFeed, '')) - 1 AS missing
                FROM\s""" + USERS + """
                 named
                UNION ALL SELECT task, holding, -1 FROM resource_users
            ) both_sides GROUP BY task, holding HAVING sum(missing) <> 0
            UNION ALL
            SELECT 'task ' || u.task || ' is listed with resource ' || u.resource || ', which it does not name'
            FROM resource_users u JOIN tasks t ON t.id = u.task
            WHERE u.holding = 0 AND replace(t.resources, :lineFeed || u.resource || :lineFeed, '') = t.resources""" + EXAMPLES)
    List<String> userFaults(String lineFeed);

    @SqlQuery("""
            SELECT 'task ' || t.id || ' is held back where no claim would find it in its turn'
            FROM tasks t LEFT JOIN task_groups g ON g.id = t.held_in LEFT JOIN lanes l ON l.name = t.lane
            WHERE t.held_in IS NOT NULL AND (g.id IS NULL OR t.status <> 'ready' OR g.lane <> t.lane
                OR t.priority > g.priority OR (t.priority = g.priority AND t.id < g.first_task)
                OR (g.dispatched = 1) <> (t.has_command = 1 OR (t.type IS NULL AND l.command IS NOT NULL))
                OR g.taker <>\s""" + Takers.SQL + ")" + EXAMPLES)
    List<String> heldTaskFaults();

    /** A group that no time reopens must wait for a setting, a holder, or an earlier task outside the group. */
    @SqlQuery("""
            SELECT 'tasks of lane ' || g.lane || ' wait for ' || g.closed_by || ', which does not hold them back'
            FROM task_groups g LEFT JOIN lanes l ON l.name = g.lane
            WHERE g.closed_by IS NOT NULL AND g.opens_at IS NULL
                AND EXISTS (SELECT 1 FROM tasks WHERE held_in = g.id)
                AND NOT EXISTS (SELECT 1 FROM reopenings WHERE limiter = g.closed_by)
                AND NOT CASE WHEN g.closed_by = 'lane ' || g.lane
                    THEN coalesce(l.paused = 1 OR l.slot_limit <= (
                        SELECT count(*) FROM runs WHERE holding = 1 AND task_id > 0 AND lane = g.lane), 1 = 0)
                    ELSE (SELECT count(*) FROM resource_users WHERE resource = substr(g.closed_by, 10) AND holding = 1)
                            >= coalesce(
                                (SELECT slot_limit FROM resources WHERE name = substr(g.closed_by, 10)),
                                (SELECT slot_limit FROM resources WHERE prefix = 1
                                    AND name = substr(g.closed_by, 10, length(name)) ORDER BY name DESC LIMIT 1),
                                1)
                        OR (g.lasting = 1 AND EXISTS (SELECT 1 FROM tasks WHERE coalesce(held_in, 0) <> g.id AND id = (
                            SELECT min(task) FROM resource_users WHERE resource = substr(g.closed_by, 10) AND holding = 0)))
                    END""" + EXAMPLES)
    List<String> closedGroupFaults();
}
