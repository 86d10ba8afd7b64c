package io.kanban.internal.store.postgres;

import io.kanban.BoardUnusableException;
import io.kanban.NotFoundException;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.schema.FormatScripts;
import java.sql.SQLException;
import java.time.Clock;
import java.util.UUID;

/** Checks the server, and finds the board in its schema or creates it there. Several processes may do so at once. */
final class PostgresSchema {
    private static final int OLDEST_SERVER = 14;

    /** The first key of the lock on a schema's name; a board's own locks use its tables' oids. "KANB". */
    private static final int LOCK_CLASS = 0x4B414E42;

    private static final String FACTS = "SELECT current_setting('server_version_num')::int / 10000,"
            + " current_setting('server_encoding'), EXISTS (SELECT FROM pg_namespace WHERE nspname = ?),"
            + " EXISTS (SELECT FROM pg_tables WHERE schemaname = ? AND tablename = 'board_format'),"
            + " EXISTS (SELECT FROM pg_namespace WHERE nspname = ? AND has_schema_privilege(oid, 'USAGE'))";

    private final ServerCalls server;
    private final OpenSettings settings;

    PostgresSchema(ServerCalls server, OpenSettings settings) {
        this.server = server;
        this.settings = settings;
    }

    private record Facts(int version, String encoding, boolean hasSchema, boolean hasBoard, boolean mayUse) {}

    static BoardUnusableException tooNew(String location, long format) {
        return new BoardUnusableException(
                "format_too_new",
                "the board at " + location + " has format " + format + ", and this release knows formats up to "
                        + Store.FORMAT,
                "Upgrade kanban. The board was not changed.");
    }

    void findOrCreate() {
        long format = server.repeatable(sql -> format(sql, facts(sql)));
        if (format == 0 && !settings.create()) {
            throw new NotFoundException(
                    "no_board", "there is no board at " + server.location(), "Create one with `kanban init`.");
        }
        if (format == 0) {
            server.repeatable(this::create);
        }
    }

    /** Returns false if another process created the board first. */
    private boolean create(StatementPipeline sql) {
        sql.later(
                "SELECT pg_advisory_xact_lock(?, ?)",
                LOCK_CLASS,
                server.schema().hashCode());
        Facts facts = facts(sql);
        if (format(sql, facts) > 0) {
            return false;
        }
        if (!facts.hasSchema()) {
            sql.update("CREATE SCHEMA " + server.quotedSchema());
        }
        try {
            FormatScripts.POSTGRES.apply(sql.connection(), 0, settings.newFormat());
        } catch (SQLException failed) {
            throw new ServerFailure(failed);
        }
        Clock clock = settings.clock();
        sql.update(
                "INSERT INTO board (singleton, board_id, created_at) VALUES (1, ?, coalesce(?::bigint, "
                        + ServerClock.MICROS + " / 1000))",
                UUID.randomUUID().toString().replace("-", ""),
                clock == null ? null : Long.valueOf(clock.millis()));
        return true;
    }

    private Facts facts(StatementPipeline sql) {
        String schema = server.schema();
        Facts facts = sql.list(
                        FACTS,
                        row -> new Facts(
                                row.getInt(1),
                                row.getString(2),
                                row.getBoolean(3),
                                row.getBoolean(4),
                                row.getBoolean(5)),
                        schema,
                        schema,
                        schema)
                .get(0);
        if (facts.version() < OLDEST_SERVER) {
            throw unusable(
                    "unusable",
                    "it is PostgreSQL " + facts.version(),
                    "Use PostgreSQL " + OLDEST_SERVER + " or newer.");
        } else if (!facts.encoding().equals("UTF8")) {
            throw unusable(
                    "unusable",
                    "its database's encoding is " + facts.encoding(),
                    "Use a database with the encoding UTF8.");
        } else if (facts.hasSchema() && !facts.mayUse()) {
            throw unusable("access_denied", "the user may not use the schema " + schema, "Grant the user USAGE on it.");
        }
        return facts;
    }

    private long format(StatementPipeline sql, Facts facts) {
        long format = facts.hasBoard() ? sql.number("SELECT format FROM board_format") : 0;
        if (format > Store.FORMAT) {
            throw tooNew(server.location(), format);
        } else if (facts.hasBoard() && format < 1) {
            throw PostgresErrors.damaged(server.location(), "its format is not recorded", null);
        }
        return format;
    }

    private BoardUnusableException unusable(String code, String reason, String hint) {
        return new BoardUnusableException(
                code, "the server of " + server.location() + " cannot be used: " + reason, hint);
    }
}
