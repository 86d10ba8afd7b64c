package io.kanban.internal.store.postgres;

import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.EarlierProgram;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.postgres.settings.ApplicationName;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Finds the server's sessions that belong to release 1 and use this board. The server tells a session's database but not
 * its schema, so a session counts only if it listens for this board's changes, waits for this board's lock, or has no
 * other board that it could be using. The caller holds that lock.
 */
final class EarlierSessions {
    /** Ends the statements by which a session is recognised here. Release 1 sends them without it. */
    static final String MARK = " /* format " + Store.FORMAT + " */";

    /** How long a program that was woken may take to ask for the board. */
    private static final Duration WATCH = Duration.ofSeconds(2);

    /** Release 1 can use only boards of format 1, which are those without the table {@code upgrades}. */
    private static final String SESSIONS = """
            SELECT pid, usename, host(client_addr) AS address, application_name, coalesce(query, '') AS query,
                pid IN (SELECT pid FROM pg_locks WHERE database = datid AND NOT granted
                    AND relation IN ('board'::regclass, 'board_format'::regclass)) AS waiting,
                EXISTS (SELECT FROM pg_class other WHERE relname = 'board_format' AND relnamespace <> here.relnamespace
                    AND has_schema_privilege(usesysid, relnamespace, 'USAGE')
                    AND NOT EXISTS (SELECT FROM pg_class
                        WHERE relname = 'upgrades' AND relnamespace = other.relnamespace)) AS has_choice,
                has_schema_privilege(usesysid, here.relnamespace, 'USAGE') AS has_access,
                current_setting('application_name') AS own_name
            FROM pg_stat_activity, (SELECT relnamespace FROM pg_class WHERE oid = 'board'::regclass) here
            WHERE datname = current_database() AND usename IS NOT NULL AND pid <> pg_backend_pid()
                AND application_name <> :laterName
            ORDER BY pid
            """;

    private final Handle handle;
    private final ServerWakeups wakeups;

    private record ServerSession(
            int pid,
            String user,
            @Nullable String address,
            String query,
            boolean named,
            boolean waiting,
            boolean hasChoice,
            boolean hasAccess) {}

    EarlierSessions(Handle handle, ServerWakeups wakeups) {
        this.handle = handle;
        this.wakeups = wakeups;
    }

    /** An idle session shows nothing, so the board's programs are woken, and then run into the lock. */
    List<EarlierProgram> find() {
        wakeups.signal();
        Deadline watch = new Deadline(WATCH);
        List<ServerSession> sessions;
        do {
            sessions = sessions();
        } while (!sessions.isEmpty() && sessions.stream().noneMatch(this::usesThisBoard) && watch.pause());
        return sessions.stream()
                .filter(session -> usesThisBoard(session) || mayUseThisBoard(session))
                .map(session -> new EarlierProgram(describe(session), 0, usesThisBoard(session)))
                .toList();
    }

    /** The text of a statement also gives away a program that connects through its own pool, under any name. */
    private boolean usesThisBoard(ServerSession session) {
        if (session.waiting() && session.query().endsWith("FROM board, board_format")) {
            return true;
        }
        return session.query().equals("LISTEN " + wakeups.channel())
                || (mayUseThisBoard(session) && (session.waiting() || !session.hasChoice()));
    }

    private static boolean mayUseThisBoard(ServerSession session) {
        return session.named()
                && session.hasAccess()
                && !session.query().endsWith(MARK)
                && !session.query().startsWith("LISTEN ");
    }

    private List<ServerSession> sessions() {
        // Otherwise the server would show the same sessions for the rest of the transaction.
        handle.createQuery("SELECT pg_stat_clear_snapshot()")
                .mapTo(String.class)
                .list();
        return handle.createQuery(SESSIONS)
                .bind("laterName", ApplicationName.DEFAULT)
                .map((row, context) -> new ServerSession(
                        row.getInt("pid"),
                        row.getString("usename"),
                        row.getString("address"),
                        row.getString("query"),
                        // If this program's own pool has release 1's name, the name proves nothing.
                        row.getString("application_name").equals(ApplicationName.OF_RELEASE_1)
                                && !row.getString("own_name").equals(ApplicationName.OF_RELEASE_1),
                        row.getBoolean("waiting"),
                        row.getBoolean("has_choice"),
                        row.getBoolean("has_access")))
                .list();
    }

    private static String describe(ServerSession session) {
        return "session " + session.pid() + " of the user " + session.user()
                + (session.address() == null ? "" : " from " + session.address());
    }
}
