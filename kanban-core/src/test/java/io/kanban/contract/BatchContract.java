package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Batch;
import io.kanban.Cleanup;
import io.kanban.Lane;
import io.kanban.NewTask;
import io.kanban.Stats;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.workspace.Workspaces;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Batches' verdicts, and the counts and clean-ups that a filter narrows. */
abstract class BatchContract extends BoardContract {
    @Test
    void theVerdictFollowsTheTasksAndAgreesWithAWait() {
        Instant start = BoardInternals.of(board).now();
        long first = create(in("b"));
        long gate = create(in("b").triage(true));
        long last = create(in("b").after(gate));
        assertVerdict("running");

        finish(first);
        clock.advance(HOUR);
        assertVerdict("blocked");
        assertEquals(Optional.empty(), tasks.batch("b").endedAt());
        assertEquals(HOUR, tasks.batch("b").duration());

        tasks.promote(List.of(gate));
        ruin(gate);
        assertVerdict("failed");

        tasks.retry(List.of(gate));
        assertVerdict("running");
        finish(gate);
        finish(last);
        tasks.archive(List.of(first));
        clock.advance(HOUR);
        assertVerdict("done");
        Batch batch = tasks.batch("b");
        assertEquals(3, batch.counts().get(TaskStatus.DONE));
        assertEquals(
                List.of(start, Optional.of(start.plus(HOUR)), HOUR),
                List.of(batch.startedAt(), batch.endedAt(), batch.duration()));
        assertRefused("no_batch", "'c'", () -> tasks.batch("c"));
    }

    @Test
    void aBatchThatWaitsForWorkOutsideItIsRunning() {
        create(in("b").after(create("outside")));
        assertVerdict("running");
    }

    @Test
    void batchesAreListedByTheirFirstTaskNewestFirst() {
        assertEquals(0, tasks.batches().count());
        List.of("m", "z", "m", "A", "a b", "z").forEach(name -> create(in(name)));
        create("loose");

        assertEquals(
                List.of("a b", "A", "z", "m"), tasks.batches().map(Batch::name).toList());
        assertEquals(
                List.of("z", "m"),
                tasks.batches(tasks.batch("A").firstTaskId()).map(Batch::name).toList());
    }

    @Test
    void keysAreFoundByTheirBeginning() {
        List.of("a_b", "axb", "é1", "a_c")
                .forEach(key -> create(NewTask.titled("t").key(key)));

        assertEquals(List.of("a_c", "a_b"), BoardInternals.of(board).keysStartingWith("a_", 5));
        assertEquals(List.of("é1"), BoardInternals.of(board).keysStartingWith("é", 5));
        assertEquals(List.of("a_c"), BoardInternals.of(board).keysStartingWith("", 1));
    }

    @Test
    void statsCountOnlyTheMatches() {
        create(in("other").lane("idle"));
        clock.advance(HOUR);
        create(in("b").lane("one"));
        finish(create(in("b").lane("two")));
        clock.advance(HOUR);

        Stats stats = tasks.stats(TaskQuery.builder().batch("b").build());

        assertEquals(
                List.of("one", "two"), stats.lanes().stream().map(Lane::name).toList());
        assertEquals(tasks.batch("b").counts(), stats.counts());
        assertEquals(Optional.of(HOUR), stats.oldestReadyAge());
    }

    @Test
    void aFilteredCleanupTakesOnlyMatchesAndNoPartOfABatch() {
        long loose = create(NewTask.titled("loose").lane("x"));
        long inside = create(in("mixed").lane("x"));
        long outside = create(in("mixed"));
        long whole = create(in("whole").lane("x"));
        long other = create("other");
        List.of(loose, inside, outside, whole, other).forEach(this::finish);
        tasks.archive(List.of(loose));
        clock.advance(HOUR);
        long recent = create(NewTask.titled("recent").lane("x"));
        finish(recent);
        TaskQuery lane = TaskQuery.builder().lane("x").build();

        assertEquals(2, board.maintenance().previewGc(HOUR, lane).tasks());
        Cleanup cleanup = board.maintenance().gc(HOUR, lane);

        assertEquals(Map.of(inside, "task " + outside + " of its batch stays"), cleanup.kept());
        assertEquals(
                List.of(inside, outside, other, recent), ids(TaskQuery.builder().includeArchived(true)));
        board.maintenance()
                .fullGc(Duration.ZERO, TaskQuery.builder().batch("mixed").build());
        assertEquals(List.of(other, recent), ids(TaskQuery.builder()));
    }

    @Test
    void aFilteredCleanupLeavesTheWorkspacesOfOtherTasks() throws Exception {
        create(command().workspace("scratch").batch("b"));
        create(command().workspace("scratch"));
        List<Path> directories = new ArrayList<>();
        for (Attempt attempt : dispatch(2)) {
            directories.add(new Workspaces(board).prepare(attempt.task(), Path.of("/"), Map.of(), millis -> {}));
            end(AttemptEnd.exited(attempt.run().id(), 0));
        }

        Cleanup cleanup = board.maintenance()
                .fullGc(Duration.ZERO, TaskQuery.builder().batch("b").build());

        assertEquals(1, cleanup.tasks());
        assertEquals(
                List.of(false, true), directories.stream().map(Files::exists).toList());
    }

    private static NewTask.Builder in(String batch) {
        return NewTask.titled("member").batch(batch);
    }

    private void assertVerdict(String expected) {
        Batch batch = tasks.batch("b");
        assertEquals(expected, batch.verdict());
        boolean waits = tasks.await(TaskQuery.builder().batch("b").build(), Duration.ZERO)
                .timedOut();
        assertEquals(!waits, batch.isSettled());
    }
}
