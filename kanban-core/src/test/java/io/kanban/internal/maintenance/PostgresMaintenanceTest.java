package io.kanban.internal.maintenance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.ClaimRequest;
import io.kanban.Diagnosis;
import io.kanban.InvalidInputException;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Tasks;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.spi.MaintenanceInternals;
import io.kanban.internal.store.fast.Sql;
import io.kanban.testing.MovableClock;
import io.kanban.testing.PostgresCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresMaintenanceTest {
    private final MovableClock clock = new MovableClock();

    @TempDir
    Path folder;

    private BoardOpener on(String url, String host) {
        return Kanban.at(url)
                .clock(clock)
                .environment(Map.of("KANBAN_STATE_DIR", folder.resolve(host).toString()));
    }

    @Test
    void gcKeepsWhatIsNeededAndOtherHostsForgetTheText() throws IOException {
        String url = PostgresCluster.shared().newBoardUrl();
        try (Board board = on(url, "here").openOrCreate();
                Board there = on(url, "there").open()) {
            Tasks tasks = board.tasks();
            long old = tasks.create(NewTask.titled("zqsecret").build()).id();
            long needed =
                    tasks.create(NewTask.titled("needed").after(old).build()).id();
            long live =
                    tasks.create(NewTask.titled("live").after(needed).build()).id();
            tasks.comment(old, "remark");
            tasks.attach(old, "f", new byte[3]);
            for (long id : List.of(old, needed)) {
                board.claims()
                        .complete(
                                board.claims().claimTask(id, ClaimRequest.any()).ref(), null);
            }
            assertEquals(1, there.maintenance().search("zqsecret remark", 5).size());
            clock.advance(Duration.ofDays(2));
            assertEquals(1, board.maintenance().previewGc(Duration.ofDays(1)).tasks());
            assertEquals(
                    Set.of(needed),
                    board.maintenance().gc(Duration.ofDays(1)).kept().keySet());
            assertEquals(List.of(needed, live), MaintenanceTestBase.ids(board));
            assertEquals(List.of(), there.maintenance().search("zqsecret", 5));
            assertFalse(MaintenanceTestBase.contents(folder.resolve("there/search.db"))
                    .contains("secret"));
            assertEquals(2, board.maintenance().reindex());
            MaintenanceInternals.of(board).checkSteps().forEach(step -> MaintenanceTestBase.assertHealthy(step.get()));
            Boards.storeOf(board).write(write -> Sql.of(write).update("UPDATE tasks SET open_parents = 1"));
            assertEquals("damaged", on(url, "here").doctor().status());
        }
    }

    @Test
    void fileOperationsSayWhatToUseInstead() {
        BoardOpener opener = on(PostgresCluster.shared().newBoardUrl(), "here");
        try (Board board = opener.openOrCreate()) {
            Path file = folder.resolve("file");
            Map<String, Runnable> calls = Map.of(
                    "pg_dump", () -> board.maintenance().backup(file),
                    "pg_restore", () -> opener.restore(file),
                    "pg_amcheck", () -> opener.recover(file),
                    "VACUUM FULL", board.maintenance()::compact);
            calls.forEach((instead, call) -> MaintenanceTestBase.assertSays(
                    instead,
                    assertThrows(InvalidInputException.class, call::run).hint()));
            assertEquals(Optional.empty(), MaintenanceInternals.of(board).rotateBackups(Duration.ZERO, 1));
        }
    }

    @Test
    void doctorWarnsOfSettingsThatLoseWrites() {
        try (PostgresCluster careless = PostgresCluster.start("fsync = off", "full_page_writes = off");
                Board board = on(careless.newBoardUrl(), "here").openOrCreate()) {
            Diagnosis diagnosis = board.maintenance().doctor();
            assertEquals("warning", diagnosis.status());
            assertEquals(
                    List.of("fsync", "full_page_writes"),
                    diagnosis.problems().stream().map(Diagnosis.Finding::check).toList());
        }
    }
}
