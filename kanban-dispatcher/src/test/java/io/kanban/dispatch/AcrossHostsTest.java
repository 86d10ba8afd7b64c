package io.kanban.dispatch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.store.fast.RunTable;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.fast.TaskTable;
import io.kanban.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a dispatcher does differently where its leases can lapse. */
class AcrossHostsTest extends DispatcherTestBase {
    private static PostgresCluster cluster;

    @BeforeAll
    static void startCluster() {
        cluster = PostgresCluster.start();
    }

    @AfterAll
    static void stopCluster() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @Override
    Board openBoard() {
        return Kanban.at(cluster.newBoardUrl())
                .environment(Map.of("KANBAN_STATE_DIR", folder.resolve("state").toString()))
                .openOrCreate();
    }

    @Test
    void aWorkerGetsThePasswordInAPrivateFileAndItsLogsTailIsStored() throws IOException {
        long id = add(shell("env; " + UNTIL_RELEASED));
        start(dispatcher().environment(Map.of("PATH", System.getenv("PATH"), "PGPASSWORD", cluster.password())));
        awaitWorker(id);
        Path passfile = boardLocation().runState().resolve("passfile");
        assertEquals(cluster.password() + "\n", Files.readString(passfile));
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(passfile)));
        release();
        awaitStatus(id, TaskStatus.DONE);
        assertContains(log(id), "KANBAN_PASSFILE=" + passfile + "\n");
        assertFalse(log(id).contains(cluster.password()));
        assertEquals(
                Optional.of(log(id)), BoardInternals.of(board).supervision().storedLogTail(run(id).id()));
    }

    @Test
    void aStoredLogSaysThatItsStartIsCut() {
        long whole = add(shell("yes é | head -c 65535; echo"));
        long cut = add(shell("yes é | head -c 90000; echo end"));
        runAll();
        Supervision stored = BoardInternals.of(board).supervision();
        assertEquals(65_536, stored.storedLogTail(run(whole).id()).orElseThrow().getBytes(UTF_8).length);
        String[] lines = stored.storedLogTail(run(cut).id()).orElseThrow().split("\n", 2);
        assertEquals("[kanban] earlier output is cut: the board stores the last 64 KiB of a log", lines[0]);
        assertTrue(lines[1].length() > 40_000 && ("é\n".repeat(30_000) + "end\n").endsWith(lines[1]));
    }

    @Test
    void leasesAreRenewedAndCloseDrains() throws Exception {
        board.lanes().set("default", lane -> lane.lease(Duration.ofSeconds(10)));
        long id = add(shell(UNTIL_RELEASED));
        Dispatcher dispatcher = start();
        awaitWorker(id);
        Thread closing = new Thread(dispatcher::close);
        closing.start();
        Instant firstEnd = run(id).leaseExpiresAt().orElseThrow();
        eventually().until(() -> run(id).leaseExpiresAt().orElseThrow().isAfter(firstEnd));
        assertTrue(closing.isAlive());
        release();
        closing.join();
        assertEquals(List.of("completed"), outcomes(id));
    }

    @Test
    void workersAreStoppedBeforeTheirLeaseLapsesWhileTheServerIsAway() throws Exception {
        board.lanes().set("brief", lane -> lane.lease(Duration.ofSeconds(5)));
        long brief = add(shell("[ $KANBAN_ATTEMPT = 1 ] || exit 0; sleep 600")
                .lane("brief")
                .maxAttempts(2));
        long outlasting = add(shell(UNTIL_RELEASED));
        start();
        long stopped = awaitWorker(brief);
        long kept = awaitWorker(outlasting);
        cluster.crashServer();
        try {
            eventually().until(() -> !isAlive(stopped));
            assertTrue(isAlive(kept));
            release();
        } finally {
            cluster.startServer();
        }
        eventually().ignoreExceptions().until(() -> task(brief).status() == TaskStatus.DONE);
        awaitStatus(outlasting, TaskStatus.DONE);
        assertEquals(List.of("interrupted", "completed"), outcomes(brief));
        assertEquals(List.of("completed"), outcomes(outlasting));
    }

    @Test
    void aTaskThatAnotherWriterHoldsCostsNoWorkerItsLease() throws Exception {
        board.lanes().set("default", lane -> lane.lease(Duration.ofSeconds(4)));
        long held = add(shell(UNTIL_RELEASED));
        long other = add(shell("while [ ! -e last ]; do sleep 0.02; done"));
        start();
        awaitWorker(held);
        awaitWorker(other);
        Boards.storeOf(board).write(transaction -> {
            new TaskTable(transaction).lock(List.of(held));
            new RunTable(transaction).lock(List.of(run(held).id()));
            Instant pastTheLease = run(other).leaseExpiresAt().orElseThrow().plusSeconds(5);
            // The loop now waits to record the held task's end.
            assertDoesNotThrow(this::release);
            eventually().until(() -> {
                Sql.of(transaction).number("SELECT 1");
                return run(other).leaseExpiresAt().orElseThrow().isAfter(pastTheLease);
            });
            return true;
        });
        Files.writeString(folder.resolve("last"), "");
        awaitStatus(other, TaskStatus.DONE);
        assertEquals(List.of(List.of("completed"), List.of("completed")), List.of(outcomes(held), outcomes(other)));
    }
}
