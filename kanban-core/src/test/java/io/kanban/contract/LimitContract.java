package io.kanban.contract;

import static io.kanban.TaskStatus.READY;
import static io.kanban.TaskStatus.TODO;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.CreatedTask;
import io.kanban.NewTask;
import io.kanban.Stats;
import io.kanban.Task;
import io.kanban.internal.spi.Attempt;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Lanes and resources. */
public abstract class LimitContract extends BoardContract {
    @Test
    void aLimitBindsEveryClaimerAndChangesLive() {
        long first = create(NewTask.titled("t").lane("slow"));
        long second = create(NewTask.titled("t").lane("slow"));
        long other = create("other");
        claims.claim(ClaimRequest.builder().lane("none").build());
        try (Board operator = openAgain()) {
            operator.lanes().set("slow", lane -> lane.limit(1));
            assertEquals(List.of(first, other), claimAll());
            assertReason("lane_full", second);
            assertRefused("not_claimable", "limit of 1", () -> claim(second));
            operator.lanes().set("slow", lane -> lane.limit(null));
        }
        assertEquals(List.of(second), claimAll());
    }

    @Test
    void aPausedLaneStartsNothing() {
        long id = create("t");
        assertTrue(board.lanes().pause("default").paused());
        assertEquals(List.of(), claimAll());
        assertReason("lane_paused", id);
        assertRefused("lane_in_use", "1 unfinished task", () -> board.lanes().remove("default"));
        board.lanes().resume("default");
        assertEquals(List.of(id), claimAll());
        assertRefused("no_lane", "typo", () -> board.lanes().resume("typo"));
    }

    @Test
    void aFullResourceHoldsUpOnlyItsOwnTasks() {
        List<CreatedTask> needy = tasks.createAll(Collections.nCopies(
                40, NewTask.titled("t").resource("gpu").priority(1).build()));
        long free = create("free");
        assertEquals(needy.get(0).id(), claim().task().id());
        assertEquals(free, claim().task().id());
        assertReason("resource_full", needy.get(1).id());
        assertEquals(1, board.lanes().setResource("gpu", 3).inUse());
        assertEquals(2, claimAll().size());
        assertEquals(
                List.of("gpu 3/3"),
                board.lanes().resources().stream()
                        .map(r -> r.name() + " " + r.inUse() + "/" + r.limit())
                        .toList());
    }

    @Test
    void aTasksSettingBeatsItsLanes() {
        board.lanes().set("l", lane -> lane.maxAttempts(5).timeout(HOUR));
        board.lanes().set("l", lane -> lane.lease(Duration.ofSeconds(7)));
        Task task = tasks.create(NewTask.titled("t").lane("l").maxAttempts(2).build());
        assertEquals(
                List.of(2, HOUR, Duration.ofSeconds(1)),
                List.of(task.maxAttempts(), task.timeout().get(), task.backoff()));
        assertTrue(task.definition().timeout().isEmpty());
        assertEquals(clock.instant().plusSeconds(7), claim().leaseExpiresAt());
    }

    @Test
    void aLanesCommandMakesItsTasksTheDispatchers() {
        long id = create(NewTask.titled("t").lane("l").createdFrom(Path.of("/origin")));
        assertEquals(List.of(), dispatch(1));
        board.lanes().set("l", lane -> lane.command(List.of("work")).cwd(Path.of("/lane")));
        assertEquals(List.of(), claimAll());
        assertReason("no_dispatcher", id);
        Attempt attempt = dispatch(1).get(0);
        assertEquals(List.of(List.of("work"), "/lane"), List.of(attempt.command(), attempt.directory()));
    }

    @Test
    void statsCountEveryStatusAndTheOldestReady() {
        assertTrue(board.stats().oldestReadyAge().isEmpty());
        create(NewTask.titled("later").notBefore(clock.instant().plus(HOUR)));
        assertTrue(board.stats().oldestReadyAge().isEmpty());
        clock.advance(HOUR.multipliedBy(3));
        create("now");
        Stats stats = board.stats();
        assertEquals(
                List.of(10, 2L, 0L),
                List.of(
                        stats.counts().size(),
                        stats.counts().get(READY),
                        stats.counts().get(TODO)));
        assertEquals(HOUR.multipliedBy(2), stats.oldestReadyAge().get());
    }

    @Test
    void whyNamesALimitInAWholeSentence() {
        long id = create("t");
        board.lanes().pause("default");
        assertEquals("It is ready, but lane default is paused", tasks.why(id).message());
    }
}
