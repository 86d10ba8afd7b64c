package io.kanban.internal.maintenance.upgrade;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.ConflictException;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.RetryOptions;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.Tasks;
import io.kanban.contract.StoredBoard;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.store.dao.UpgradeDao;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Upgrades that nobody asked for, because a write needs the newest format. */
class FirstNeedTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void writesThatNeedTheFormatUpgradeOnceAndRunAgain(String database) throws Exception {
        StoredBoard stored = StoredBoard.of(1, database, home);
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Board board = stored.opener().open()) {
            Engine engine = Boards.engineOf(board);
            Callable<Integer> write = () -> engine.write(change -> {
                change.comment(change.lock(1).id, "needs the format");
                change.requireFormat(2, "a test");
                return change.transaction.dao(UpgradeDao.class).all().size();
            });
            for (Future<Integer> upgrades : threads.invokeAll(Collections.nCopies(6, write))) {
                assertEquals(1, upgrades.get());
            }
            assertEquals(1 + 6, board.tasks().comments(1).size());
            assertEquals(
                    1,
                    stored.notices().stream()
                            .filter(line -> line.contains("to 2 for a test"))
                            .count());
        } finally {
            threads.shutdownNow();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void aDryRunThatNeedsTheFormatDoesNotUpgrade(String database) throws IOException {
        try (Board board = StoredBoard.of(1, database, home).opener().open()) {
            ConflictException refusal = assertThrows(
                    ConflictException.class,
                    () -> Boards.engineOf(board).rehearse(change -> {
                        change.requireFormat(2, "a test");
                        return true;
                    }));
            assertEquals("upgrade_needed", refusal.code());
            assertEquals(1, StoredBoard.format(board));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void readingFlowsNeedsNoUpgradeAndAStepUnderAnOpenClaimMakesOne(String database) throws IOException {
        try (Board board = StoredBoard.empty(1, database, home).opener().open()) {
            Tasks tasks = board.tasks();
            long id = tasks.create(NewTask.titled("order").build()).id();
            long child = tasks.create(NewTask.titled("child").after(id).build()).id();
            tasks.cancel(List.of(id));
            tasks.retry(List.of(id), RetryOptions.none().fresh());
            assertEquals(List.of(id), tasks.parents(child).map(Task::id).toList());
            assertEquals(0, tasks.subtasks(id).count());
            assertEquals(List.of(), tasks.context(id).flow().steps());
            assertTrue(tasks.await(TaskQuery.builder().ids(List.of(child)).build(), Duration.ZERO)
                    .timedOut());
            ClaimRef claim = board.claims().claimTask(id, ClaimRequest.any()).ref();
            assertEquals(1, StoredBoard.format(board));

            assertEquals("receipt", board.claims().step(claim, "charge", key -> "receipt"));
            assertEquals(2, StoredBoard.format(board));
        }
    }

    @ParameterizedTest
    @CsvSource({"file,postgres", "postgres,file"})
    void aCopyUpgradesItsTargetOnlyIfTheSourceIsNewer(String from, String to) throws IOException {
        for (int format = 1; format <= 2; format++) {
            StoredBoard empty = StoredBoard.empty(1, to, home);
            try (Board source = StoredBoard.of(format, from, home).opener().open();
                    Board target = empty.opener().open()) {
                Kanban.copy(source, target);

                assertEquals(format, StoredBoard.format(source));
                assertEquals(format, StoredBoard.format(target));
                assertEquals(StoredBoard.contents(source), StoredBoard.contents(target));
                assertEquals(format == 2, empty.notices().toString().contains("from format 1 to 2"));
            }
        }
    }

    @Test
    void aRefusedCopyUpgradesNothing() throws IOException {
        try (Board source = StoredBoard.of(2, "file", home).opener().open();
                Board used = StoredBoard.of(1, "file", home).opener().open()) {
            assertEquals(
                    "board_not_empty",
                    assertThrows(ConflictException.class, () -> Kanban.copy(source, used))
                            .code());
            assertEquals(1, StoredBoard.format(used));
        }
    }
}
