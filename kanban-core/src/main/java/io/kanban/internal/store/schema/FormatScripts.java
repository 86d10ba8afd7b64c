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
