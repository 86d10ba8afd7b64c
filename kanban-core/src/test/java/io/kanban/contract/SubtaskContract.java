package io.kanban.contract;

import static io.kanban.TaskStatus.CANCELLED;
import static io.kanban.TaskStatus.DONE;
import static io.kanban.TaskStatus.READY;
import static io.kanban.TaskStatus.SKIPPED;
import static io.kanban.TaskStatus.TODO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.kanban.ClaimLostException;
import io.kanban.ClaimRef;
import io.kanban.CreatedTask;
import io.kanban.NewTask;
import io.kanban.Report;
import io.kanban.Task;
import io.kanban.Wait;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Spawning, and what subtasks mean to the dependants of their spawner. */
abstract class SubtaskContract extends FlowContractBase {
    @Test
    void aSubtaskTakesFromItsSpawnerWhatItDoesNotSet() {
        ClaimRef spawner = claim(create(command()
                        .batch("b")
                        .label("x")
                        .priority(5)
                        .env("A", "1")
                        .env("B", "2")
                        .lane("big")
                        .resource("gpu")
                        .createdFrom(Path.of("/project"))))
                .ref();

        Task plain = claims.spawn(
                spawner, command().createdFrom(Path.of("/workspace")).build());
        assertEquals(
                List.of("b", List.of("x"), 5, Map.of("A", "1", "B", "2"), "/project", "default", List.of(), READY),
                List.of(
                        plain.batch().orElseThrow(),
                        plain.labels(),
                        plain.priority(),
                        plain.env(),
                        plain.directory().orElseThrow(),
                        plain.lane(),
                        plain.resources(),
                        plain.status()));
        assertEquals(spawner.taskId(), tasks.get(plain.id()).spawner().orElseThrow());

        Task own = claims.spawn(
                spawner,
                command()
                        .batch("c")
                        .label("y")
                        .priority(0)
                        .env("B", "3")
                        .cwd(Path.of("/own"))
                        .build());
        assertEquals(
                List.of("c", List.of("y"), 0, Map.of("A", "1", "B", "3"), "/own"),
                List.of(
                        own.batch().orElseThrow(),
                        own.labels(),
                        own.priority(),
                        own.env(),
                        own.directory().orElseThrow()));
    }

    @Test
    void aLaterRunAddsNothingTwice() {
        ClaimRef first = start("spawner");
        List<NewTask> plan = List.of(
                NewTask.titled("a").after("b").build(),
                NewTask.titled("b").key("b").build(),
                NewTask.titled("twin").build(),
                NewTask.titled("twin").build());
        List<Long> ids = idsOf(claims.spawnAll(first, plan).stream());
        assertEquals(4, Set.copyOf(ids).size());
        assertEquals(List.of(ids.get(1)), tasks.get(ids.get(0)).after());
        assertEquals(ids.get(2), spawn(first, "twin"));

        tasks.edit(first.taskId(), task -> task.priority(9).label("edited"));
        ClaimRef second = rerun(first);
        assertEquals(ids, idsOf(claims.spawnAll(second, plan).stream()));
        CreatedTask changed =
                claims.spawn(second, NewTask.titled("other").key("b").build());
        assertEquals(List.of(ids.get(1), false, true), List.of(changed.id(), changed.created(), changed.differs()));
        assertEquals(ids, idsOf(tasks.subtasks(first.taskId())));
        assertThrows(ClaimLostException.class, () -> spawn(first, "late"));

        assertFalse(
                ids.contains(spawn(start("another spawner"), NewTask.titled("b").key("b"))));
    }

    @Test
    void subtasksThatDifferOnlyInTheirStartTimesAreKeptApartAndReplayed() {
        ClaimRef claim = start("spawner");
        Function<ClaimRef, List<Long>> remind = run -> Stream.of(1, 2)
                .map(hours -> spawn(
                        run, NewTask.titled("remind").notBefore(clock.instant().plus(HOUR.multipliedBy(hours)))))
                .toList();
        List<Long> ids = remind.apply(claim);
        assertNotEquals(ids.get(0), ids.get(1));
        clock.advance(Duration.ofMinutes(1));
        assertEquals(ids, remind.apply(rerun(claim)));
    }

    @Test
    void dependantsWaitForSubtasksAtAnyDepth() {
        ClaimRef discover = start("discover");
        long merge = createAfter(discover.taskId());
        long part = spawn(discover, "part");
        claims.complete(discover, "found");
        ClaimRef partRun = claim(part).ref();
        long piece = spawn(partRun, "piece");
        claims.complete(partRun, null);
        long late = createAfter(discover.taskId());

        assertStatus(DONE, discover.taskId(), part);
        assertStatus(TODO, merge, late);
        assertWhy(merge, piece + " (ready, a subtask of " + part + ")", piece);
        assertWhy(discover.taskId(), "subtasks have not all ended", piece);
        assertRefused("wrong_status", "todo", () -> claims.complete(ClaimRef.withoutToken(merge), null));

        finish(piece);
        assertStatus(READY, merge, late);
        assertEquals(List.of(discover.taskId(), part, piece), idsOf(tasks.parents(merge)));
        assertEquals(List.of(discover.taskId()), tasks.get(merge).after());
        assertEquals(3, tasks.context(merge).parentCount());

        tasks.forceRetry(List.of(piece));
        assertStatus(TODO, merge);
    }

    @Test
    void aFailedSubtaskSkipsThoseThatNeedItUntilItIsRetried() {
        ClaimRef spawner = start("spawner");
        long needs = createAfter(spawner.taskId());
        long cleanUp = create(NewTask.titled("clean up").afterAny(spawner.taskId()));
        long bad = spawn(spawner, "bad");
        long slow = spawn(spawner, "slow");
        ruin(bad);
        assertStatus(TODO, needs);
        claims.complete(spawner, null);

        assertStatus(SKIPPED, needs);
        assertStatus(TODO, cleanUp);
        assertWhy(needs, "needs task " + bad + " (failed", bad);
        Report.RootCause cause = tasks.report().failures().findFirst().orElseThrow();
        assertEquals(List.of(bad, 1), List.of(cause.task().id(), cause.skipped()));
        finish(slow);
        assertStatus(READY, cleanUp);

        tasks.retry(List.of(bad));
        assertStatus(TODO, needs, cleanUp);
        finish(bad);
        assertStatus(READY, needs, cleanUp);
    }

    @Test
    void awaitedSubtasksAreTheSpawnersOwnConcern() {
        ClaimRef spawner = start("spawner");
        long child = createAfter(spawner.taskId());
        ruin(spawn(spawner, "optional"));
        assertEquals("failed", await(spawner, Wait.forSubtasks()));
        long later = spawn(spawner, "later");
        claims.complete(spawner, null);

        assertStatus(TODO, child);
        finish(later);
        assertStatus(READY, child);
        assertEquals(List.of(spawner.taskId(), later), idsOf(tasks.parents(child)));
    }

    @Test
    void aCycleThroughASpawnerIsRefused() {
        ClaimRef spawner = start("spawner");
        long child = createAfter(spawner.taskId());
        long grandchild = createAfter(child);
        assertRefused(
                "cycle",
                "its own spawner",
                () -> spawn(spawner, NewTask.titled("s").after(spawner.taskId())));
        assertRefused(
                "cycle",
                "task " + child,
                () -> spawn(spawner, NewTask.titled("s").afterAny(grandchild)));
        assertEquals(List.of(), idsOf(tasks.subtasks(spawner.taskId())));

        long subtask = spawn(spawner, "subtask");
        assertRefused("cycle", subtask + " -> " + spawner.taskId() + " -> " + child, () -> tasks.link(child, subtask));
        ClaimRef inner = claim(subtask).ref();
        assertRefused("cycle", "spawner", () -> spawn(inner, NewTask.titled("s").after(child)));
    }

    @Test
    void cancellingReachesEveryDepthAndARetryUndoesIt() {
        ClaimRef spawner = start("spawner");
        ClaimRef done = claim(spawn(spawner, "done")).ref();
        long below = spawn(done, "below");
        claims.complete(done, null);
        ClaimRef running = claim(spawn(spawner, "running")).ref();
        long unwanted = spawn(spawner, "unwanted");
        long idea = spawn(spawner, NewTask.titled("idea").triage(true));
        tasks.cancel(List.of(unwanted));

        tasks.cancel(List.of(spawner.taskId()));
        assertStatus(CANCELLED, below, running.taskId(), idea);
        assertStatus(DONE, done.taskId());
        assertThrows(ClaimLostException.class, () -> claims.complete(running, null));

        tasks.retry(List.of(spawner.taskId()));
        assertStatus(READY, below, running.taskId());
        assertStatus(CANCELLED, unwanted, idea);
    }

    @Test
    void cancellingATaskThatIsDoneStopsItsSubtasks() {
        ClaimRef spawner = start("spawner");
        long child = createAfter(spawner.taskId());
        long subtask = spawn(spawner, "subtask");
        claims.complete(spawner, null);

        assertEquals(DONE, tasks.cancel(List.of(spawner.taskId())).get(0).status());
        assertStatus(CANCELLED, subtask);
        assertStatus(SKIPPED, child);
        assertEquals(List.of(subtask), idsOf(tasks.report().failures().map(Report.RootCause::task)));
        assertRefused("wrong_status", "nothing to cancel", () -> tasks.cancel(List.of(spawner.taskId())));
    }

    @Test
    void aRunAfterASuccessSpawnsAnewAndKeepsWhatIsUnfinished() {
        ClaimRef first = start("spawner");
        long child = createAfter(first.taskId());
        long failed = spawn(first, NewTask.titled("a").key("a"));
        long unfinished = spawn(first, "b");
        ruin(failed);
        claims.complete(first, null);

        tasks.forceRetry(List.of(first.taskId()));
        ClaimRef second = again(first);
        long replacement = spawn(second, NewTask.titled("a").key("a"));
        claims.complete(second, null);
        assertEquals(List.of(unfinished, replacement), idsOf(tasks.subtasks(first.taskId())));
        finish(replacement);
        assertStatus(TODO, child);
        finish(unfinished);
        assertStatus(READY, child);
    }

    @Test
    void aRunAfterASuccessReplacesTheUnfinishedSubtasksThatItSpawnsAgain() {
        ClaimRef first = claim(create(NewTask.titled("spawner").batch("b"))).ref();
        long child = createAfter(first.taskId());
        long running = spawn(first, NewTask.titled("a").key("a"));
        long waiting = spawn(first, "b");
        claim(running);
        claims.complete(first, null);

        tasks.forceRetry(List.of(first.taskId()));
        ClaimRef second = again(first);
        long newA = spawn(second, NewTask.titled("a").key("a"));
        long newB = spawn(second, "b");
        assertEquals(newB, spawn(second, "b"));
        claims.complete(second, null);

        assertStatus(CANCELLED, running, waiting);
        assertEquals(List.of(first.taskId(), newA, newB), idsOf(tasks.parents(child)));
        finish(newA);
        assertStatus(TODO, child);
        finish(newB);
        assertStatus(READY, child);
        assertEquals("done", tasks.batch("b").verdict());
    }

    @Test
    void theCriticalPathLeadsThroughTheSlowestSubtask() {
        ClaimRef spawner = start("spawner");
        long child = createAfter(spawner.taskId());
        finish(spawn(spawner, "quick"));
        long slow = spawn(spawner, "slow");
        claims.complete(spawner, null);
        ClaimRef run = claim(slow).ref();
        clock.advance(Duration.ofMinutes(5));
        claims.complete(run, null);
        run = claim(child).ref();
        clock.advance(Duration.ofMinutes(1));
        claims.complete(run, null);

        assertEquals(
                List.of(spawner.taskId(), slow, child),
                tasks.report().criticalPath().stream()
                        .map(Report.PathEntry::taskId)
                        .toList());
        assertEquals(2, tasks.report().subtasks());
    }

    @Test
    void aCleanUpKeepsSubtasksForAsLongAsTheirSpawner() {
        ClaimRef spawner = start("spawner");
        long ended = spawn(spawner, "ended");
        long slow = spawn(spawner, "slow");
        ruin(ended);
        claims.release(spawner);
        assertEquals(0, collect());
        long child = createAfter(spawner.taskId());
        claims.complete(ClaimRef.forced(child), null);
        finish(spawner.taskId());
        assertEquals(
                Set.of(spawner.taskId(), ended),
                board.maintenance().gc(Duration.ZERO).kept().keySet());

        finish(slow);
        assertEquals(3, collect());
    }

    @Test
    void aChildOutlivesASpawnerWhoseSubtaskFailed() {
        ClaimRef spawner = start("spawner");
        ruin(spawn(spawner, "bad"));
        long child = create(NewTask.titled("child").after(spawner.taskId()).batch("kept"));
        create(NewTask.titled("keeps the batch").batch("kept"));
        claims.complete(ClaimRef.forced(child), null);
        claims.complete(spawner, null);

        assertEquals(2, collect());
        assertEquals(READY, tasks.forceRetry(List.of(child)).get(0).status());
    }

    private long collect() {
        clock.advance(HOUR);
        return board.maintenance().gc(Duration.ZERO).tasks();
    }
}
