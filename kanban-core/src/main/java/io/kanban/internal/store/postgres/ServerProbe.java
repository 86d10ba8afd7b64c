package io.kanban.internal.store.postgres;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** What kind of server a connection reaches. */
record ServerProbe(boolean pooled, boolean standby, boolean readOnly) {
    private static final String QUERY =
            "SELECT pg_backend_pid(), pg_is_in_recovery(), current_setting('default_transaction_read_only')::bool";

    static ServerProbe of(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(QUERY)) {
            row.next();
            return new ServerProbe(
                    Pooler.carries(connection, row.getInt(1)),
                    row.getBoolean(2),
                    row.getBoolean(2) || row.getBoolean(3));
        }
    }

    /** @param target a value of {@code target_session_attrs} */
    boolean is(String target) {
        return switch (target) {
            case "read-write" -> !readOnly;
            case "read-only" -> readOnly;
            case "primary" -> !standby;
            case "standby" -> standby;
            default -> true;
        };
    }

    String describe() {
        return standby ? "a standby" : readOnly ? "a read-only primary" : "a primary that takes writes";
    }
}
