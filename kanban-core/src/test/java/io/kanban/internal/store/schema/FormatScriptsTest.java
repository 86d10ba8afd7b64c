package io.kanban.internal.store.schema;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.testing.PostgresCluster;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class FormatScriptsTest {
    @Test
    void aScriptForSqliteMayHoldTriggersAndAnySemicolons() throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:")) {
            assertNoted(connection, """
                    CREATE TRIGGER noting AFTER INSERT ON things BEGIN
                        INSERT INTO notes VALUES ('one;
                    two?');
                    END;
                    """);
        }
    }

    @Test
    void aScriptForPostgresMayHoldTriggersAndAnySemicolons() throws SQLException {
        try (Connection connection = PostgresCluster.shared().connect()) {
            assertNoted(connection, """
                    CREATE FUNCTION pg_temp.note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                        INSERT INTO notes VALUES ('one;
                    two?');
                        RETURN NULL;
                    END; $$;
                    CREATE TRIGGER noting AFTER INSERT ON things FOR EACH ROW EXECUTE FUNCTION pg_temp.note();
                    """);
        }
    }

    private static void assertNoted(Connection connection, String trigger) throws SQLException {
        FormatScripts.run(connection, """
                -- It's a comment;
                CREATE TEMPORARY TABLE things (id integer); CREATE TEMPORARY TABLE notes (note text);
                %s
                INSERT INTO things VALUES (1);
                -- The end;
                """.formatted(trigger));
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("SELECT note FROM notes")) {
            assertTrue(rows.next());
            assertEquals("one;\ntwo?", rows.getString(1));
        }
    }
}
