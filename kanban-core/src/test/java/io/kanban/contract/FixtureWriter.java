package io.kanban.contract;

import io.kanban.BackoffPolicies;
import io.kanban.Board;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.Rate;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.store.Store;
import io.kanban.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Writes the stored boards of the newest format into the sources. It is not for a format that has been released. */
@EnabledIfSystemProperty(named = "fixtures", matches = "write")
class FixtureWriter {
    private static final Path RESOURCES = Path.of(System.getProperty("kanban.checkout", ".."))
            .resolve("kanban-core/src/test/resources/io/kanban/internal/store");

    @TempDir
    Path home;

    @Test
    void writeTheFileBoard() throws IOException {
        Path board = upgraded("file").directory();
        Path fixture = RESOURCES.resolve("sqlite/format-" + Store.FORMAT);
        try (Stream<Path> files = Files.find(board, 3, (path, attributes) -> attributes.isRegularFile())) {
            for (Path file : files.map(board::relativize).toList()) {
                if (file.toString().matches("board\\.db|board\\.marker|attachments/.*")) {
                    Files.createDirectories(fixture.resolve(file).getParent());
                    Files.copy(board.resolve(file), fixture.resolve(file), StandardCopyOption.REPLACE_EXISTING);
                }
            }
        }
    }

    @Test
    void writeTheDump() throws IOException {
        String schema = upgraded("postgres").schema();
        Files.writeString(
                RESOURCES.resolve("postgres/format-" + Store.FORMAT + ".dump.sql"),
                "-- Written by FixtureWriter, with pg_dump --inserts. Never change it once its format is released.\n"
                        + PostgresCluster.shared()
                                .dump(schema)
                                .replace(schema, StoredBoard.dumpedSchema(Store.FORMAT)));
    }

    private StoredBoard upgraded(String database) throws IOException {
        StoredBoard stored = StoredBoard.of(Store.FORMAT - 1, database, home);
        try (Board board = stored.opener().open()) {
            board.maintenance().upgrade();
            fillNewTables(board);
        }
        return stored;
    }

    /** Every table that the format adds needs a row. */
    private static void fillNewTables(Board board) {
        // It has no task, since the stored boards must list the same ones as that of format 1.
        NewTask report =
                NewTask.titled("report").createdFrom(Path.of("/project")).build();
        board.schedules()
                .set(
                        "nightly",
                        NewSchedule.cron("0 2 * * *")
                                .zone(ZoneId.of("Europe/Berlin"))
                                .task(report)
                                .build());
        board.schedules().pause("nightly");
        Boards.storeOf(board)
                .write(transaction -> transaction.handle().execute("INSERT INTO firings VALUES ('nightly', 3600000)"));
        board.lanes()
                .set(
                        "coders",
                        lane -> lane.workspace("worktree")
                                .setup("make deps")
                                .copy(List.of(".env"))
                                .commit(true)
                                .verify("make test")
                                .review(true)
                                .env("CI", "1"));
        // A real merge would need a repository.
        Boards.storeOf(board)
                .write(
                        transaction -> transaction
                                .handle()
                                .execute(
                                        "INSERT INTO merges (task_id, state, place, repository, target, approved, squash, approved_at)"
                                                + " SELECT MIN(id), 'withdrawn', 1, '/project/.git', 'main', 'c0ffee', 0, MIN(created_at) FROM tasks"));
        board.hooks().set("alerts", hook -> hook.on("failed").toLane("alerts").cwd(Path.of("/project")));
        board.hooks().pause("alerts");
        // By SQL, since a flow would add runs and events. The oldest task that is done stands as the spawner of a
        // cancelled one.
        String done = " FROM tasks WHERE id = (SELECT MIN(id) FROM tasks WHERE status = 'done')";
        String subtask = "(SELECT MAX(id) FROM tasks WHERE status = 'cancelled')";
        for (String statement : List.of(
                "INSERT INTO flows SELECT id, 1, 0, 1, 0, 0, created_at" + done,
                "INSERT INTO subtasks SELECT " + subtask + ", id, 1, 0, 1, 'c0ffee'" + done,
                "INSERT INTO flow_steps SELECT id, 'charge', 'c0ffee', 1, created_at, created_at, 2, NULL" + done,
                "INSERT INTO flow_waits SELECT id, 'signal paid', 1, 'signal', 'paid', 1, created_at, NULL, NULL, 'ok'"
                        + done,
                "INSERT INTO flow_signals SELECT id, 'paid', 'shop', created_at, 'card'" + done,
                "INSERT INTO flow_progress SELECT id, 1, 2, created_at, 'half'" + done,
                "UPDATE tasks SET flow = " + (FlowState.USED | FlowState.SUCCEEDED)
                        + " WHERE id IN (SELECT task_id FROM flows)",
                "UPDATE tasks SET flow = " + FlowState.SUBTASK
                        + ", spawner_id = (SELECT task_id FROM flows) WHERE id = " + subtask)) {
            Boards.storeOf(board).write(transaction -> transaction.handle().execute(statement));
        }
        Boards.storeOf(board)
                .write(transaction -> transaction.handle().execute("UPDATE flow_steps SET output = ?", (Object)
                        new byte[] {'o', 'k'}));
        board.lanes()
                .set(
                        "mail",
                        lane -> lane.rate(Rate.parse("5/s"))
                                .maxBackoff(Duration.ofMinutes(5))
                                .backoffPolicy(BackoffPolicies.LINEAR));
        board.lanes()
                .setResource(
                        "customer:",
                        customer -> customer.prefix(true).ordered(true).rate(Rate.parse("1/m")));
        // A real start would need a task.
        Boards.storeOf(board)
                .write(transaction ->
                        transaction.handle().execute("INSERT INTO rate_starts VALUES ('lane mail', 1, 0, 1000)"));
        // The real path is that of a temporary directory.
        Boards.storeOf(board)
                .write(
                        transaction -> transaction
                                .handle()
                                .execute(
                                        "UPDATE upgrades SET backup = '/project/.kanban/backups/before.backup' WHERE backup IS NOT NULL"));
    }
}
