package io.kanban.it.storage;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** The control for power cuts: 20 commits at a weaker {@code synchronous} level, and then a crash. */
public final class CarelessWriter {
    static final int COMMITS = 20;

    private CarelessWriter() {}

    public static void main(String[] arguments) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + arguments[0] + "/board.db");
                Statement statement = connection.createStatement()) {
            statement.execute("PRAGMA synchronous = " + arguments[1]);
            for (int i = 0; i < COMMITS; i++) {
                statement.execute("INSERT INTO resources (name, slot_limit) VALUES ('r" + i + "', 1)");
            }
            Runtime.getRuntime().halt(0);
        }
    }
}
