package io.kanban.internal.store.postgres;

import io.kanban.internal.store.EarlierProgram;
import io.kanban.internal.store.Migration;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.schema.FormatScripts;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jdbi.v3.core.Handle;

/** The upgrade of a board on PostgreSQL, in a transaction that began with {@link #lockBoard}. */
record PostgresMigration(Transaction transaction, ServerWakeups wakeups) implements Migration {
    private static final String RELATIONS =
            "SELECT oid::bigint FROM pg_class WHERE relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = 'tasks'::regclass)";

    /** Commands that give each new table the grants and the owner of {@code tasks}, and each sequence those of its ids. */
    private static final String SHARE = """
            WITH added AS (
                SELECT new.oid::regclass AS name, new.relowner AS maker, model.relowner AS owner, model.relnamespace,
                    coalesce(model.relacl, acldefault(translate(model.relkind::text, 'S', 's')::"char", model.relowner)) AS acl
                FROM pg_class new JOIN pg_class model USING (relnamespace, relkind)
                WHERE model.oid IN ('tasks'::regclass, 'task_ids'::regclass) AND new.oid::bigint <> ALL (:earlier))
            SELECT command FROM (
                SELECT 1 AS step, format('GRANT %s ON %s TO %s', privilege_type, name,
                    CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END) AS command
                FROM added, aclexplode(acl) WHERE grantee <> maker
                UNION ALL
                SELECT 2, format('ALTER TABLE %s OWNER TO %s', name, owner::regrole) FROM added
                WHERE owner <> maker AND pg_has_role(owner, 'USAGE') AND has_schema_privilege(owner, relnamespace, 'CREATE')
                    AND NOT EXISTS (SELECT FROM pg_depend
                        WHERE classid = 'pg_class'::regclass AND objid = name AND deptype IN ('a', 'i'))
            ) commands ORDER BY step
            """;

    /**
     * Every transaction of every release starts by reading these two tables, in this order, so the lock keeps them all
     * out. Those that come later queue behind the request, so it is withdrawn and renewed while a long one is at work.
     */
    static void lockBoard(StatementPipeline sql) {
        sql.later("SET LOCAL lock_timeout = '1s'");
        sql.later("LOCK TABLE board, board_format");
        // Ordinary writes are told to use indexes, but a script may have to read whole tables.
        sql.later("SET LOCAL enable_seqscan = on");
    }

    @Override
    public List<EarlierProgram> earlierPrograms() {
        return new EarlierSessions(transaction.handle(), wakeups).find();
    }

    /** The board's other users keep their access, even when an administrator's role runs the upgrade. */
    @Override
    public void apply() {
        Handle handle = transaction.handle();
        List<Long> earlier = handle.createQuery(RELATIONS).mapTo(Long.class).list();
        try {
            FormatScripts.POSTGRES.apply(handle.getConnection(), transaction.format(), Store.FORMAT);
        } catch (SQLException failed) {
            throw new ServerFailure(failed);
        }
        // A caller's create checks this stamp, and not the format. If it has changed, the create looks at everything.
        handle.execute(
                "UPDATE board SET lanes_stamp = ?", ThreadLocalRandom.current().nextLong());
        handle.createQuery(SHARE)
                .bindArray("earlier", Long.class, earlier)
                .mapTo(String.class)
                .list()
                .forEach(handle::execute);
    }
}
