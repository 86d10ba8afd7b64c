package io.kanban.it.compatibility;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRef;
import io.kanban.Kanban;
import io.kanban.TaskStatus;
import io.kanban.it.Background;
import io.kanban.it.Io;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import io.kanban.it.storage.Faults;
import io.kanban.it.storage.Plan;
import io.kanban.it.storage.Proof;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Upgrades of release 1's boards that race, are killed, or are large. {@code -Dproof=long} gives the full sizes. */
@Tag("extended")
class UpgradeProofIT {
    private static final String NO_LOGGING = "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final Release today = Release.today();

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void ofManyRacingProcessesOneUpgrades(String database) {
        try (SharedBoard board = new SharedBoard(sandbox, database)) {
            BoardRows rows = new BoardRows(board.location());
            ClaimRef open = board.fill();
            List<String> work = rows.work();
            List<Background> racers = IntStream.range(0, Proof.times(4, 32))
                    .mapToObj(i -> board.onBoard(sandbox.jvm(
                                    "-XX:TieredStopAtLevel=1",
                                    "-XX:+UseSerialGC",
                                    NO_LOGGING,
                                    UpgradeRacer.class.getName()))
                            .start())
                    .toList();
            racers.forEach(racer -> racer.awaitOutput("ready"));

            racers.forEach(Background::closeInput);

            List<String> found = racers.stream()
                    .map(racer -> racer.finish().expect(0).text())
                    .toList();
            assertEquals(1, Collections.frequency(found, "found format 1"), found::toString);
            assertEquals(racers.size() - 1, Collections.frequency(found, "found format 2"), found::toString);
            assertEquals(1, rows.number("SELECT count(*) FROM upgrades"));
            assertEquals(database.equals("file") ? 1 : 0, backups().size());
            assertEquals(work, rows.work());
            board.library().claims().complete(open, "kept");
            board.kanban(today, "doctor").ok();
            Proof.report(racers.size() + " processes raced to upgrade a board: " + database);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"wal", "delete"})
    void aKillAtAnyWriteLeavesOneFormatOrTheOther(String journalMode) {
        try (SharedBoard board = new SharedBoard(sandbox, "file")) {
            BoardRows rows = new BoardRows(board.location());
            ClaimRef open = board.fill();
            board.kanban(Release.first(), "journal-mode", journalMode).ok();
            List<String> work = rows.work();
            sandbox.program("cp", "-a", ".kanban", "original").ok();
            Plan plan = Faults.newPlan(sandbox);
            List<Integer> formats = new ArrayList<>();
            for (int write = 1; ; write += Proof.times(23, 1)) {
                sandbox.shell("rm -r .kanban && cp -a original .kanban").ok();
                plan.strike(write, Plan.KILL, false);
                Result result = Faults.inject(sandbox, board.kanban(today, "upgrade"), plan)
                        .env("FAULT_BACKUPS", "1")
                        .run();
                if (!plan.hasStruck()) {
                    result.expect(0);
                    break;
                }
                result.expect(137);
                formats.add(checkAndFinish(board, rows, work, open));
            }
            assertTrue(formats.size() > 2 && formats.contains(1), formats::toString);
            Proof.report(formats.size() + " kills of an upgrade in mode " + journalMode + ", of which "
                    + Collections.frequency(formats, 2) + " left the new format");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void aLargeBoardIsUpgradedInASmallHeap(String database) {
        try (SharedBoard board = new SharedBoard(sandbox, database)) {
            int tasks = Proof.times(10_000, 1_000_000);
            BoardRows rows = new BoardRows(board.location());
            board.kanban(Release.first(), "create", "first").ok();
            rows.change("""
                    WITH RECURSIVE ids (id) AS (SELECT 2 UNION ALL SELECT id + 1 FROM ids WHERE id < %d)
                    INSERT INTO tasks (id, status, version, attempts, run_count, free_returns, parent_count, open_parents,
                        broken_parents, ready_at, archived, created_at, updated_at, lane, priority, has_command, review, title)
                    SELECT ids.id, status, version, 0, 0, 0, 0, 0, 0, ready_at, 0, created_at, updated_at, lane, 0, 0, 0,
                        'task ' || ids.id FROM ids, tasks;
                    INSERT INTO events (task_id, kind, actor, at, data)
                    SELECT tasks.id, kind, actor, at, data FROM tasks, events WHERE tasks.id > 1;
                    UPDATE counters SET tasks = %<d WHERE tasks = 1
                    """.formatted(tasks));

            long start = System.nanoTime();
            board.onBoard(sandbox.jvm("-Xmx32m", "io.kanban.cli.Main", "upgrade"))
                    .ok();
            Duration took = Duration.ofNanos(System.nanoTime() - start);

            assertEquals(2, rows.format());
            assertEquals(tasks, rows.number("SELECT count(*) FROM tasks"));
            assertEquals(tasks, board.library().stats().counts().get(TaskStatus.READY));
            Proof.report(tasks + " tasks upgraded in a heap of 32 MiB and " + took.toMillis() + " ms: " + database);
        }
    }

    /** Returns the format that the kill left. */
    private int checkAndFinish(SharedBoard board, BoardRows rows, List<String> work, ClaimRef open) {
        assertEquals(List.of(), board.library().maintenance().doctor().problems());
        int format = rows.format();
        assertEquals(work, rows.work());
        assertEquals(format - 1, rows.number("SELECT count(*) FROM sqlite_schema WHERE name = 'upgrades'"));

        assertEquals(format, board.library().maintenance().upgrade().fromFormat());
        assertEquals(1, rows.number("SELECT count(*) FROM upgrades"));
        assertTrue(backups()
                .contains(Path.of(rows.rows("SELECT backup FROM upgrades").get(0))));
        for (Path backup : backups()) {
            Path restored = Io.get(() -> Files.createTempDirectory(sandbox.dir(), "restored"));
            assertEquals(3, Kanban.at(restored).restore(backup).tasks());
        }
        board.library().claims().complete(open, "kept");
        board.closeLibrary();
        return format;
    }

    private List<Path> backups() {
        File[] files =
                sandbox.board().resolve("backups").toFile().listFiles((folder, name) -> name.endsWith(".backup"));
        return files == null ? List.of() : Stream.of(files).map(File::toPath).toList();
    }
}
