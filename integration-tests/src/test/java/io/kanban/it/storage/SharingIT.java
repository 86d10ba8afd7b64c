package io.kanban.it.storage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Kanban;
import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.backend.Stores;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.sqlite.SqliteSchema;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Io;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Processes meet on one board. */
class SharingIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void sixteenProcessesCreateOrMigrateOneBoardAtOnce() throws Exception {
        Path unmigrated = Files.createDirectory(sandbox.dir().resolve("unmigrated"));
        try (Connection old = DriverManager.getConnection("jdbc:sqlite:" + unmigrated.resolve("board.db"))) {
            old.createStatement().execute("PRAGMA application_id = " + SqliteSchema.APPLICATION_ID);
        }
        List<Background> openers =
                IntStream.range(0, 16).mapToObj(i -> opener("p" + i)).toList();
        openers.forEach(opener -> opener.awaitOutput("ready"));

        List<Path> boards = List.of(sandbox.board(), unmigrated, sandbox.dir().resolve("a/b/c"));
        for (int round = 0; round < boards.size(); round++) {
            Path board = boards.get(round);
            int printed = round;
            openers.forEach(opener -> opener.send(board.toString()));
            Acknowledged acknowledged = new Acknowledged();
            for (Background opener : openers) {
                Proof.until(() -> !opener.isAlive() || opener.out().lines().count() > printed);
                assertTrue(opener.isAlive(), opener::err);
                acknowledged.add(opener.out().lines().toList().get(printed) + "\n");
            }
            assertEquals(16, acknowledged.count());
            acknowledged.assertStoredIn(board);
            assertEquals(
                    1, Acknowledged.rows(board, "SELECT board_id FROM board").size());
        }
    }

    @Test
    void aStoppedLockHolderIsNamedAndLosesNothing() {
        Plan plan = Faults.newPlan(sandbox);
        Background writer = Faults.inject(
                        sandbox, Churn.command(sandbox, "w", "delete").with("stay-open"), plan)
                .start();
        Proof.untilPrinted(writer, 0);
        plan.strike(1, Plan.STOP, false);
        Proof.until(() ->
                Files.readString(Path.of("/proc/" + writer.pid() + "/stat")).contains(") T "));

        Result refused = sandbox.kanban("create", "x")
                .env("KANBAN_BUSY_TIMEOUT", "300ms")
                .run()
                .expect(75);
        assertTrue(refused.err().contains("pid " + writer.pid() + " (java, stopped)"), refused::toString);
        Result inUse = sandbox.kanban("journal-mode", "wal")
                .env("KANBAN_BUSY_TIMEOUT", "1h")
                .run()
                .expect(4);
        assertEquals(1, inUse.err().split("pid ", -1).length - 1, inUse::toString);
        assertTrue(inUse.err().contains("pid " + writer.pid()), inUse::toString);

        String output = writer.signal("CONT").closeInput().finish().expect(0).out();
        assertEquals("wal", sandbox.kanban("journal-mode", "wal").ok().text());
        new Acknowledged().add(output).assertStoredIn(sandbox.board());
    }

    @Test
    void aProcessThatIsStuckInTheQueueHoldsNobodyUpForLong() throws IOException {
        Kanban.openOrCreate(sandbox.board()).close();
        try (FileChannel queue = FileChannel.open(sandbox.board().resolve("write.lock"), StandardOpenOption.WRITE);
                FileLock turnstile = queue.lock(0, 1, false)) {
            Background writer =
                    Churn.command(sandbox, "w", "wal").with("stay-open").start();
            Proof.untilPrinted(writer, 20_000);
            new Acknowledged().add(writer.closeInput().finish().expect(0).out()).assertStoredIn(sandbox.board());
            assertTrue(turnstile.isValid());
        }
    }

    @Test
    void aProcessThatWaitsGoesBeforeOneThatHasJustWritten() {
        Background rival = opener("rival").awaitOutput("ready");
        try (Store store = openStore()) {
            Object inode = Io.get(() -> Files.getAttribute(sandbox.board().resolve("write.lock"), "unix:ino"));
            Pattern waiting = Pattern.compile("-> .* " + rival.pid() + " \\S+:" + inode + " 1 1");
            store.write(holding -> {
                rival.send(sandbox.board().toString());
                Proof.until(() -> waiting.matcher(Files.readString(Path.of("/proc/locks")))
                        .find());
                return null;
            });
            assertEquals(1, (long) store.write(next -> Sql.of(next).number("SELECT count(*) FROM tasks")));
        }
    }

    @Test
    void aCommitWakesAnotherProcess() throws InterruptedException {
        try (Store store = openStore()) {
            long seen = store.wakeups().generation();
            opener("other").send(sandbox.board().toString());
            store.wakeups().await(seen, Command.PATIENCE);
            assertNotEquals(seen, store.wakeups().generation());
            assertEquals(1, (long) store.read(woken -> Sql.of(woken).number("SELECT count(*) FROM tasks")));
        }
    }

    private Background opener(String name) {
        return QuickJvm.java(sandbox, Opener.class, name).start();
    }

    private Store openStore() {
        BoardAddress address = new BoardAddress.Directory(sandbox.board());
        return Stores.open(new OpenSettings(address, true, null, Command.PATIENCE, null, Map.of(), notice -> {}));
    }
}
