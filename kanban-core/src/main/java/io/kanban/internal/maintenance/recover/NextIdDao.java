package io.kanban.internal.maintenance.recover;

import java.util.Collection;
import org.jdbi.v3.sqlobject.customizer.Define;
import org.jdbi.v3.sqlobject.statement.SqlBatch;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** Raises the numbers from which a file board takes its next ids. None of them is ever lowered. */
interface NextIdDao {
    @SqlUpdate("UPDATE board SET <column> = MAX(<column>, :id)")
    void raiseFloor(@Define String column, long id);

    /** For a table with {@code AUTOINCREMENT}. */
    default void raiseSequence(String table, long id) {
        if (!raiseStoredSequence(table, id)) {
            insertSequence(table, id);
        }
    }

    @SqlUpdate("UPDATE sqlite_sequence SET seq = MAX(seq, :id) WHERE name = :table")
    boolean raiseStoredSequence(String table, long id);

    @SqlUpdate("INSERT INTO sqlite_sequence (name, seq) VALUES (:table, :id)")
    void insertSequence(String table, long id);

    @SqlBatch("UPDATE tasks SET run_count = :count WHERE id = :task AND run_count < :count")
    void raiseRunCounts(Collection<Long> task, Collection<Long> count);

    @SqlUpdate("INSERT INTO events (id, kind, actor, at)"
            + " VALUES (MAX(:after, (SELECT IFNULL(MAX(id), 0) FROM events)) + 1, :kind, :actor, :now)")
    void appendEventAfter(long after, String kind, String actor, long now);

    /** Makes any process that has cached the board's lanes read them again. */
    @SqlUpdate("UPDATE board SET lanes_stamp = random()")
    void changeLanesStamp();
}
