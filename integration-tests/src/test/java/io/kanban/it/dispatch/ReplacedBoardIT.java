package io.kanban.it.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.internal.process.LiveAttempts;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.it.Background;
import io.kanban.it.Programs;
import io.kanban.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Run ids repeat once a board is restored or replaced, and no run may be taken for another. */
class ReplacedBoardIT extends DispatchTestBase {
    /** The first to run stays until it is ended, and is slow about that. Any other notes whether it ran beside it. */
    private static final String LINGERS_ONCE = """
            exec 8>>lock
            flock -n 8 || touch overlap
            mkdir first || exit 0
            trap 'sleep 2; exit 1' TERM
            touch began
            sleep 600 & wait""";

    /** This process must not have the board open while its files are copied or moved. */
    private void offline(String script) {
        board.close();
        sandbox.shell(script).ok();
        board = Kanban.open(sandbox.board());
    }

    private void awaitFile(String name) {
        eventually().until(() -> Files.exists(sandbox.dir().resolve(name)));
    }

    private void awaitNoWorkerIn(String directory) {
        eventually()
                .until(() -> LiveAttempts.in(sandbox.dir().resolve(directory + "/run"))
                        .isEmpty());
    }

    private void assertNoOverlap() {
        assertFalse(Files.exists(sandbox.dir().resolve("overlap")), "an attempt began beside another");
    }

    @Test
    void anEndDoesNotSettleAnotherBoardsRunWithTheSameId() {
        try (Board other = Kanban.openOrCreate(sandbox.dir().resolve("other"))) {
            other.tasks().create(NewTask.titled("by hand").build());
            assertTrue(other.claims().claim(ClaimRequest.builder().build()).isPresent());
        }
        long id = add(shell(UNTIL_RELEASED));
        Background dispatcher = dispatch();
        awaitWorker(id, 1);
        dispatcher.signal("STOP");
        sandbox.write("released", "");
        awaitNoWorkerIn(".kanban");
        offline("rm -r .kanban; mv other .kanban");
        dispatcher.signal("CONT");

        awaitStatus(add(shell("true")), TaskStatus.DONE);
        assertEquals(List.of("open"), outcomes(id));
        assertTrue(runs(id).get(0).exitCode().isEmpty());
    }

    @Test
    void aCopyThatIsMovedBackStartsNothingBesideTheRunsThatItLacks() {
        Programs.require("flock");
        long lingering = add(shell(LINGERS_ONCE));
        offline("cp -a .kanban copy");
        try (Board copy = Kanban.open(sandbox.dir().resolve("copy"))) {
            // It gets the run id that the lingering worker has.
            copy.tasks().create(shell("true").priority(1).build());
        }
        dispatch("--workers=4");
        awaitFile("began");
        offline("mv .kanban old; mv copy .kanban");

        awaitStatus(lingering, TaskStatus.DONE);
        assertNoOverlap();
    }

    @Test
    void aRunFileIsNotTakenForThatOfAnotherRunWithItsId() {
        Programs.require("flock");
        long lingering = add(shell(LINGERS_ONCE));
        offline("cp -a .kanban copy");
        Background first = dispatch();
        awaitFile("began");
        first.kill();
        try (Board copy = Kanban.open(sandbox.dir().resolve("copy"))) {
            copy.tasks().create(shell("true").priority(1).build());
            BoardInternals.of(copy).supervision().pass(List.of(), new DispatchRequest(List.of(), null, 1, Set.of()));
        }
        offline("rm -f .kanban/board.db*; mv copy/board.db .kanban");
        dispatch("--workers=4");

        awaitStatus(lingering, TaskStatus.DONE);
        awaitStatus(lingering + 1, TaskStatus.DONE);
        assertEquals(List.of("released", "completed"), outcomes(lingering + 1));
        assertNoOverlap();
    }

    @Test
    void aRunThatOnlyACopyStillHoldsIsSettledThoughItsKeeperLivesOn() {
        long id = add(shell(UNTIL_RELEASED));
        Background dispatcher = dispatch("--crash-grace=0");
        awaitWorker(id, 1);
        dispatcher.signal("STOP");
        offline("cp -a .kanban copy");
        dispatcher.signal("CONT");
        sandbox.write("released", "");
        awaitStatus(id, TaskStatus.DONE);
        offline("mv .kanban old; mv copy .kanban");

        eventually().until(() -> outcomes(id).equals(List.of("crashed", "completed")));
    }

    @Test
    void aServerThatIsRestoredUnderTwoHostsGetsNoOldEndAndNoOverlap() throws IOException {
        Programs.require("flock");
        Programs.require("pg_restore");
        PostgresCluster cluster = PostgresCluster.shared();
        String schema = cluster.newSchema();
        String url = cluster.url(schema);
        String server = " --dbname '" + url.substring(0, url.indexOf('?')) + "' ";
        board.close();
        board = Kanban.at(url)
                .environment(Map.of(
                        "KANBAN_STATE_DIR", sandbox.dir().resolve("observer").toString()))
                .openOrCreate();
        long byHand = add(NewTask.titled("by hand"));
        long lingering = add(shell(LINGERS_ONCE).lane("b"));
        long brief = add(shell("touch brief; " + UNTIL_RELEASED).lane("a"));
        sandbox.shell("pg_dump --format custom --file dump --schema " + schema + server)
                .ok();
        Background first = host("a", url);
        awaitFile("brief");
        Background second = host("b", url);
        awaitFile("began");
        eventually()
                .until(() -> runs(lingering).get(0).pid().isPresent()
                        && runs(brief).get(0).pid().isPresent());

        first.signal("STOP");
        second.signal("STOP");
        sandbox.write("released", "");
        awaitNoWorkerIn("a");
        // A dispatcher may have been suspended inside a transaction, for which the restore would wait.
        cluster.query("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE state = 'idle in transaction'");
        sandbox.shell("pg_restore --clean" + server + "dump").ok();
        assertTrue(board.claims()
                .claim(ClaimRequest.builder().lane("default").build())
                .isPresent());
        assertEquals(1, runs(byHand).get(0).id());
        first.signal("CONT");
        second.signal("CONT");

        awaitStatus(brief, TaskStatus.DONE);
        awaitStatus(lingering, TaskStatus.DONE);
        assertEquals(List.of("open"), outcomes(byHand));
        assertNoOverlap();
    }

    private Background host(String lane, String url) {
        return sandbox.kanban("dispatch", "--lane", lane)
                .env("KANBAN_BOARD", url)
                .env("KANBAN_STATE_DIR", sandbox.dir().resolve(lane).toString())
                .start()
                .awaitOutput("dispatching");
    }
}
