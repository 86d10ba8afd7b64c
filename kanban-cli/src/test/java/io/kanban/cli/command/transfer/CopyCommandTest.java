package io.kanban.cli.command.transfer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Result;
import io.kanban.testing.PostgresCluster;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class CopyCommandTest extends CommandTest {
    @Test
    void aBoardGoesToTheServerAndBackWithItsHistory() {
        PostgresCluster cluster = PostgresCluster.shared();
        String schema = cluster.newSchema();
        String url = cluster.url(schema);
        kanban("create", "first", "--key", "k").ok();
        kanban("create", "second", "--after", "k").ok();
        kanban("complete", "k", "--result", "42").ok();

        kanban("copy", "--to", url)
                .ok()
                .prints("copied to " + cluster.urlWithoutPassword(schema) + " and verified: 2 tasks, 0 runs, 4 events");
        assertEquals(
                folder.resolve("back").toString(),
                kanban("copy", "--board", url, "--to", "back", "--json")
                        .ok()
                        .json()
                        .text("board"));
        for (String command : List.of("export", "events")) {
            assertEquals(
                    kanban(command, "--json").ok().out(),
                    kanban(command, "--json", "--board", "back").ok().out());
        }
        kanban("copy", "--to", url).fails(4, "of its own");
    }

    @Test
    void aCopyThatLeavesOutATableIsNotCalledVerified() {
        PostgresCluster cluster = PostgresCluster.shared();
        String schema = cluster.newSchema();
        kanban("create", "first").ok();
        kanban("copy", "--to", cluster.url(schema)).ok();
        cluster.query("CREATE TABLE " + schema + ".notes (text text)");

        Result copy = kanban("copy", "--board", cluster.url(schema), "--to", "back");
        assertEquals(1, copy.exit(), copy.toString());
        assertTrue(copy.out().contains(" in part: 1 task") && copy.err().contains("table notes"), copy.toString());
    }

    @Test
    void aMissingSourceCreatesNoTarget() {
        kanban("copy", "--board", "absent", "--to", "new").fails(5);
        assertFalse(Files.exists(folder.resolve("new")));
        kanban("copy", "--to", "board").fails(2, "the same board");
        kanban("copy", "--to", "mysql://127.0.0.1/db").fails(2, "postgresql://");
    }

    @Test
    void noFormOfAUrlShowsItsPassword() {
        PostgresCluster cluster = PostgresCluster.shared();
        String server = "127.0.0.1:" + cluster.port() + "/postgres";
        for (String url : List.of(
                "postgresql://kanban:hidden@" + server,
                "postgresql://me@corp:hidden@" + server,
                "postgresql://kanban:x/hidden@" + server,
                "postgresql://" + server + "?user=kanban&password=x@hidden")) {
            for (Result result : List.of(
                    kanban("where", "--board", url),
                    kanban("list", "--verbose", "--board", url),
                    kanban("status", "--json", "--board", url),
                    kanban("list", "--bord", url),
                    kanban("list", "--bord=" + url),
                    kanban("copy", url),
                    kanban("copy", "--verbose", "--to", url))) {
                assertFalse((result.out() + result.err()).contains("hidden"), result.toString());
            }
        }
    }
}
