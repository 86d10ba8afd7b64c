package io.kanban.internal.maintenance;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kanban.BoardDamagedException;
import io.kanban.Diagnosis;
import io.kanban.InvalidInputException;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.NotFoundException;
import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.spi.MaintenanceInternals;
import io.kanban.internal.store.sqlite.GuardedConnection;
import io.kanban.internal.store.sqlite.files.Quarantine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoctorTest extends MaintenanceTestBase {
    private static Diagnosis.Finding finding(Diagnosis diagnosis, String check) {
        return diagnosis.findings().stream()
                .filter(finding -> finding.check().equals(check))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + check + " in " + diagnosis));
    }

    @Test
    void reportsEveryCheckOfAHealthyBoard() {
        fill(20);
        Path backup = board.maintenance().backup(folder.resolve("b")).file();
        clock.advance(Duration.ofHours(3));
        Diagnosis diagnosis = board.maintenance().doctor();
        assertEquals("healthy", diagnosis.status());
        for (String check : List.of(
                "file_system",
                "sqlite",
                "lock",
                "holders",
                "wal",
                "free_space",
                "header",
                "integrity",
                "foreign_keys",
                "runs",
                "counters",
                "dependencies",
                "readiness",
                "flows",
                "merges",
                "attachments")) {
            assertEquals("ok", finding(diagnosis, check).level(), check);
        }
        assertSays(
                "synchronous=FULL secure_delete=1",
                finding(diagnosis, "pragmas").message());
        assertEquals("wal", finding(diagnosis, "journal_mode").message());
        assertSays("3h old: " + backup, finding(diagnosis, "backup").message());
    }

    @Test
    void quickSaysWhatItLeftOut() {
        tamper("INSERT INTO counters VALUES ('x', 'ready', 0, 1)");
        Diagnosis quick = board.maintenance().quickDoctor();
        assertEquals("healthy", quick.status());
        assertEquals("skipped", finding(quick, "counters").level());
        assertEquals("skipped", finding(quick, "integrity").level());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            runs         | task 1 is running without | UPDATE runs SET outcome = 'failed', ended_at = 1, holding = 0
            runs         | task 1 has an open run    | UPDATE tasks SET status = 'blocked' WHERE id = 1
            runs         | task 1 has a run numbered | UPDATE tasks SET run_count = 0
            runs         | task 1 is held            | UPDATE runs SET outcome = 'failed', ended_at = 1
            counters     | counts 2 running          | UPDATE counters SET tasks = 2 WHERE status = 'running'
            counters     | counts 0 running          | DELETE FROM counters WHERE status = 'running'
            dependencies | task 2 has counts         | UPDATE tasks SET open_parents = 2 WHERE id = 2
            dependencies | task 2 has counts         | DELETE FROM edges
            dependencies | waits for a cycle         | INSERT INTO edges VALUES (2, 1, 1)
            readiness    | task 2 is ready before    | UPDATE tasks SET status = 'ready' WHERE id = 2
            readiness    | task 2 would be ready     | UPDATE tasks SET ready_at = 1 WHERE id = 2
            readiness    | task 3 waits for nothing  | UPDATE tasks SET ready_at = NULL WHERE id = 3
            readiness    | before its start time     | UPDATE tasks SET ready_at = 1 WHERE id = 3
            readiness    | task 3 is todo, but needs | UPDATE tasks SET broken_parents = 1 WHERE id = 3
            readiness    | task 1 is running, but    | UPDATE tasks SET ready_at = 1 WHERE id = 1
            readiness    | task 3 is archived        | UPDATE tasks SET archived = 1 WHERE id = 3
            """)
    void findsEachBrokenInvariantAndRecoveryMendsIt(String check, String words, String statement) {
        claim(create("running"));
        create(NewTask.titled("child").after(1));
        create(NewTask.titled("later").notBefore(clock.instant().plusSeconds(60)));
        tamper(statement);
        Diagnosis diagnosis = board.maintenance().doctor();
        assertEquals("damaged", diagnosis.status());
        assertSays(
                words,
                diagnosis.problems().stream()
                        .filter(found -> found.check().equals(check))
                        .toList());
        assertHealthy(
                Kanban.at(opener().recover(folder.resolve("new")).directory()).doctor());
    }

    @Test
    void tellsIndexDamageAndStopsWrites() throws Exception {
        fill(600);
        wreck(pages("tasks_key", "leaf").get(1));
        Diagnosis.Finding integrity = finding(opener().doctor(), "integrity");
        assertSays("index damage in tasks_key; every table is readable", integrity.message());
        assertSays("recover --to DIR", integrity.hint());
        assertThrows(BoardDamagedException.class, this::reopen);
        assertEquals("damaged", opener().quickDoctor().status());
        opener().doctor();
        assertEquals(1, FileOperations.list(files.evidence()).size());
    }

    @Test
    void tellsTableDamage() throws Exception {
        fill(600);
        wreck(pages("tasks", "leaf").get(3));
        assertSays(
                "table damage in tasks", finding(opener().doctor(), "integrity").message());
    }

    @Test
    void findsAMissingIndexAndAnOrphanRow() throws Exception {
        board.close();
        query(files.database(), "INSERT INTO comments VALUES (1, 99, 'a', 0, 'orphan')");
        assertSays("rows in comments belong to no task", opener().doctor());
        query(files.database(), "DROP INDEX tasks_key");
        assertSays("index tasks_key is missing", opener().quickDoctor());
        query(files.database(), "ALTER TABLE tasks RENAME parent_count TO garbled");
        assertSays("column tasks.parent_count is missing", opener().quickDoctor());
    }

    @Test
    void givesTheRealCauseForAnUnreadableFile() throws Exception {
        board.close();
        query(files.database(), "PRAGMA user_version = 99");
        assertEquals("unusable", opener().doctor().status());
        assertTrue(Quarantine.reason(files).isEmpty());
        overwrite(files.database(), 0, new byte[100]);
        assertSays("not a database", finding(opener().doctor(), "database").message());
        truncate(files.database(), 0);
        assertSays("empty", finding(opener().doctor(), "database").message());
        Files.delete(files.database());
        assertSays("missing", finding(opener().doctor(), "database").message());
        assertFalse(Files.exists(files.database()));
        Files.createDirectory(files.database());
        assertSays("not a regular file", finding(opener().doctor(), "access").message());
        assertThrows(NotFoundException.class, Kanban.at(folder.resolve("none"))::doctor);
    }

    @Test
    void warnsOfALostAttachment() throws IOException {
        Files.writeString(
                board.tasks().attach(create("a"), "f", bytes("x")).path().orElseThrow(), "y");
        Diagnosis diagnosis = board.maintenance().doctor();
        assertEquals("warning", diagnosis.status());
        assertSays("1/f", diagnosis);
    }

    @Test
    void warnsOfALargeWalAndNamesAStoppedHolder() throws Exception {
        board.close();
        Process holder = new ProcessBuilder("sh", "-c", "kill -STOP $$")
                .redirectInput(files.database().toFile())
                .start();
        try {
            truncate(files.wal(), 65 << 20);
            assertEquals("warning", finding(opener().quickDoctor(), "wal").level());
            await().untilAsserted(() -> assertSays("pid " + holder.pid() + " (sh, stopped)", opener().quickDoctor()));
        } finally {
            holder.destroyForcibly().waitFor();
        }
    }

    @Test
    void aFileThatMayNotBeReadIsUnusableAndNotDamaged() throws IOException {
        board.close();
        Files.setPosixFilePermissions(files.database(), Set.of());
        assumeFalse(Files.isReadable(files.database()), "root may read any file");
        Diagnosis diagnosis = opener().doctor();
        assertEquals("unusable", diagnosis.status());
        assertSays("permission denied", diagnosis);
    }

    @Test
    void aLockedBoardIsNotDamaged() throws Exception {
        board.close();
        opener().switchJournalMode("delete");
        try (GuardedConnection holder = GuardedConnection.open(files, false, Duration.ZERO);
                Statement statement = holder.connection().createStatement()) {
            statement.execute("BEGIN EXCLUSIVE");
            assertEquals(
                    "warning", opener().patience(Duration.ofMillis(20)).doctor().status());
        }
        assertHealthy(opener().doctor());
    }

    @Test
    void theStepsOfThePacedCheckFindWhatTheFullOneDoes() throws Exception {
        fill(600);
        MaintenanceInternals.of(board).checkSteps().forEach(step -> assertHealthy(step.get()));
        wreck(pages("events_task", "leaf").get(0));
        reopen();
        assertSays(
                "events_task",
                MaintenanceInternals.of(board).checkSteps().stream()
                        .map(Supplier::get)
                        .toList());
        assertThrows(BoardDamagedException.class, () -> create("refused"));
    }

    /** Losing a lock breaks nothing at once, so this looks at the kernel's own table. */
    @Test
    void careInsideAWritingProcessKeepsItsLocks() throws Exception {
        assumeTrue(Files.exists(Path.of("/proc/locks")), "needs /proc/locks");
        fill(10);
        board.maintenance().doctor();
        opener().doctor();
        board.maintenance().backup(folder.resolve("b"));
        board.maintenance().gc(Duration.ZERO);
        opener().recover(folder.resolve("new"));
        Path link = Files.createLink(folder.resolve("link"), files.database());
        assertThrows(InvalidInputException.class, () -> board.maintenance().backup(link));
        assertThrows(InvalidInputException.class, () -> opener().restore(link));
        for (Path file : List.of(files.database(), files.shm())) {
            String inode = ":" + Files.getAttribute(file, "unix:ino") + " ";
            await().until(() -> Files.readString(Path.of("/proc/locks")).contains(inode));
        }
    }

    @Test
    void raisesNoAlarmBesideWriters() throws Exception {
        AtomicBoolean stop = new AtomicBoolean();
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            while (!stop.get()) {
                long parent = create("parent");
                long child = create(NewTask.titled("child").after(parent));
                board.tasks().attach(child, "f", bytes("content " + child));
                board.claims().failPermanently(claim(parent), "no");
            }
        });
        try {
            for (int i = 0; i < 5; i++) {
                long seen = board.events().latestId();
                await().pollInterval(Duration.ofMillis(5))
                        .until(() -> board.events().latestId() > seen + 10);
                assertHealthy(board.maintenance().doctor());
                assertEquals(
                        List.of(),
                        board.maintenance().backup(folder.resolve("b")).missingAttachments());
                board.maintenance().reindex();
                assertEquals(List.of(), board.maintenance().gc(Duration.ZERO).warnings());
            }
        } finally {
            stop.set(true);
            writer.get();
        }
    }
}
