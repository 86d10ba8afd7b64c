package io.kanban.internal.maintenance.doctor;

import io.kanban.internal.maintenance.support.Dependency;
import java.util.List;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.customizer.Define;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** The queries behind {@link Invariants}. Those that return text describe a few of the rows that break a rule. */
interface InvariantDao {
    String TASK_FAULTS = "SELECT 'task ' || id || ' ' || fault FROM (";

    String EXAMPLES = ") faults WHERE fault IS NOT NULL LIMIT " + Invariants.EXAMPLES;

    String UNFINISHED_EDGES = " FROM edges e JOIN tasks c ON c.id = e.child_id JOIN tasks p ON p.id = e.parent_id"
            + " WHERE c.status NOT IN " + Invariants.FINAL + " AND p.status NOT IN " + Invariants.FINAL;

    @SqlQuery(TASK_FAULTS + """
            SELECT id, 'is running without an open run' AS fault FROM tasks t WHERE status = 'running'
                AND NOT EXISTS (SELECT 1 FROM runs r WHERE r.task_id = t.id AND r.outcome IS NULL)
            UNION ALL
            SELECT t.id, CASE
                WHEN r.number > t.run_count THEN 'has a run numbered above its count of runs'
                WHEN r.outcome IS NULL THEN 'has an open run, but is ' || t.status
                ELSE 'is held by a run that has ended and has no processes' END
            FROM runs r JOIN tasks t ON t.id = r.task_id
            WHERE r.number > t.run_count OR (r.outcome IS NULL AND t.status <> 'running')
                OR (r.outcome IS NOT NULL AND r.holding = 1 AND r.dispatched = 0)""" + EXAMPLES)
    List<String> runFaults();

    @SqlQuery(TASK_FAULTS + "SELECT t.id, 'has counts of parents that its dependencies do not bear out' AS fault"
            + " FROM tasks t LEFT JOIN (<parentCounts>) c ON c.id = t.id"
            + " WHERE t.parent_count <> COALESCE(c.parents, 0) OR t.open_parents <> COALESCE(c.unfinished, 0)"
            + " OR t.broken_parents <> COALESCE(c.broken, 0)" + EXAMPLES)
    List<String> parentCountFaults(@Define String parentCounts);

    /** A task of version 0 has just been committed by a caller, and gets its status when it is taken in. */
    @SqlQuery(TASK_FAULTS + """
            SELECT id, CASE
                WHEN version = 0 AND archived = 1 THEN NULL
                WHEN status IN ('todo', 'ready') AND broken_parents > 0
                    THEN 'is ' || status || ', but needs a parent that did not succeed'
                WHEN status = 'ready' AND open_parents > 0 THEN 'is ready before its parents have ended'
                WHEN status = 'ready' AND ready_at IS NULL THEN 'is ready, with no time since when'
                WHEN status = 'todo' AND open_parents = 0 AND ready_at IS NULL
                    THEN 'waits for nothing, and would never be ready'
                WHEN status = 'todo' AND open_parents > 0 AND ready_at IS NOT NULL
                    THEN 'would be ready before its parents have ended'
                WHEN status = 'todo' AND (ready_at < not_before OR ready_at < retry_at)
                    THEN 'would be ready before its start time or the end of its back-off'
                WHEN status NOT IN ('todo', 'ready') AND ready_at IS NOT NULL
                    THEN 'is ' || status || ', but has a time to be ready'
                WHEN status NOT IN\s""" + Invariants.FINAL + """
                 AND archived = 1 THEN 'is archived, but has not ended'
            END AS fault FROM tasks""" + EXAMPLES)
    List<String> readinessFaults();

    @SqlQuery("""
            SELECT 'lane ' || lane || ' counts ' || SUM(counted) || ' ' || status || ' tasks, but has ' || SUM(stored)
            FROM (SELECT lane, status, tasks AS counted, 0 AS stored FROM counters
                UNION ALL
                SELECT lane, status, 0, COUNT(*) FROM tasks WHERE archived = 0 GROUP BY lane, status) both_sides
            GROUP BY lane, status HAVING SUM(counted) <> SUM(stored) ORDER BY lane, status LIMIT\s""" + Invariants.EXAMPLES)
    List<String> counterFaults();

    @SqlQuery("SELECT EXISTS (SELECT 1" + UNFINISHED_EDGES + " AND e.parent_id > e.child_id)")
    boolean anyTaskWaitsForANewerOne();

    @SqlQuery("SELECT e.parent_id, e.child_id" + UNFINISHED_EDGES)
    @RegisterRowMapper(Dependency.Mapper.class)
    List<Dependency> unfinishedDependencies();
}
