package io.kanban.cli.command.admin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Kanban;
import io.kanban.cli.testing.CommandTest;
import io.kanban.testing.PostgresCluster;
import java.util.List;
import org.junit.jupiter.api.Test;

class DdlCommandTest extends CommandTest {
    @Test
    void theScriptsMakeABoardAndAnOutbox() {
        PostgresCluster cluster = PostgresCluster.shared();
        String schema = cluster.newSchema();
        String board = kanban("ddl", "--schema", schema).ok().out();
        String outbox = kanban("ddl", "--outbox", "postgresql").ok().out();

        cluster.query("BEGIN; " + board + " SET LOCAL search_path = " + schema + "; " + outbox + " COMMIT");

        kanban("create", "works", "--board", cluster.url(schema)).ok();
        assertEquals(List.of("0"), cluster.query("SELECT count(*) FROM " + schema + ".kanban_outbox"));
    }

    @Test
    void jsonHoldsTheScriptOfTheDefaultSchema() {
        assertEquals(Kanban.ddl("kanban"), kanban("ddl", "--json").ok().json().get("sql"));
        String forMysql = kanban("ddl", "--outbox", "mysql").ok().out();
        assertTrue(forMysql.contains("LONGTEXT") && forMysql.contains(") CHARACTER SET utf8mb4"), forMysql);
    }

    @Test
    void aMistakeIsNamed() {
        kanban("ddl", "--outbox", "db2").fails(2, "one of h2, mariadb");
        kanban("ddl", "--outbox", "h2", "--schema", "mine").fails(2, "--schema is for a board");
        kanban("ddl", "--schema", "").fails(2, "schema");
    }
}
