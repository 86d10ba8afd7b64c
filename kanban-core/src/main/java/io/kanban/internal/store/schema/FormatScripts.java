package io.kanban.internal.store.schema;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;

/**
 * One database's SQL scripts, each of which turns the format before it into its own. A new board runs the same scripts as
 * an upgraded one, so the two cannot differ. The driver gets a script whole, so it may hold triggers and any semicolons.
 */
public enum FormatScripts {
    SQLITE("sqlite", "PRAGMA user_version = "),
    POSTGRES("postgres", "UPDATE board_format SET format = ");

    private final String folder;
    private final String setFormat;

    FormatScripts(String folder, String setFormat) {
        this.folder = folder;
        this.setFormat = setFormat;
    }

    /** Takes a database from one format to a later one, in the caller's transaction. An empty database has format 0. */
    public void apply(Connection connection, int from, int to) throws SQLException {
        for (int format = from + 1; format <= to; format++) {
            run(connection, text(format));
            run(connection, setFormat + format);
        }
    }

    /** One script that creates a board of this format on PostgreSQL, and leaves the search path as it found it. */
    public static String newServerBoard(String schema, int format) {
        StringBuilder script = new StringBuilder("""
                -- Creates a kanban board of format %1$d. Run it in one transaction.
                CREATE SCHEMA IF NOT EXISTS %2$s;
                SELECT set_config('kanban.search_path', current_setting('search_path'), true);
                SET LOCAL search_path = %2$s;
                """.formatted(format, '"' + schema.replace("\"", "\"\"") + '"'));
        for (int each = 1; each <= format; each++) {
            script.append('\n').append(POSTGRES.text(each));
        }
        return script.append("""

                        %s;
                        INSERT INTO board (singleton, board_id, created_at)
                        VALUES (1, replace(gen_random_uuid()::text, '-', ''), (date_part('epoch', now()) * 1000)::bigint);
                        SELECT set_config('search_path', current_setting('kanban.search_path'), true);
                        """.formatted(POSTGRES.setFormat + format)).toString();
    }

    /** SQLite's driver runs more than the first statement only through {@code executeUpdate} of a plain statement. */
    static void run(Connection connection, String script) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(script);
        }
    }

    private String text(int format) {
        String name = "/io/kanban/internal/store/" + folder + "/format-" + format + ".sql";
        try (InputStream in = Objects.requireNonNull(FormatScripts.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
