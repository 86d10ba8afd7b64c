package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.kanban.Claim;
import io.kanban.ClaimLostException;
import io.kanban.NewTask;
import io.kanban.TaskFlow;
import io.kanban.Wait;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.FlowBackend;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

/** The steps and waits of a library worker's handler, which take shorter ways than those of a claim. */
abstract class HandlerFlowContract extends FlowContractBase {
    private Claim claim;

    @Test
    void eachStepIsStoredOnceWithItsEventAndReplayedInAnyOrder() {
        FlowBackend.OfHandler first = run(create("order"));
        for (String name : List.of("a", "b", "c", "d")) {
            assertEquals("é" + name, first.step(name, key -> "é" + name));
        }
        assertEquals("", first.step("nothing", key -> null));
        assertRefused("step_repeated", "'b'", () -> first.step("b", key -> "again"));

        FlowBackend.OfHandler second = nextRun();
        second.step("e", key -> "new");
        second.step("f", key -> "new");
        assertEquals("éc", second.step("c", key -> "again"));
        assertEquals("", second.step("nothing", key -> "again"));
        assertRefused("step_repeated", "'c'", () -> second.step("c", key -> "again"));
        assertEquals(7, Collections.frequency(eventKinds(claim.task().id()), "step"));
        assertEquals("éd", claims.step(rerun(claim.ref()), "d", key -> "again"));
    }

    @Test
    void aStepThatFailsIsShownAndKeepsItsKey() {
        FlowBackend.OfHandler first = run(create("order"));
        List<String> keys = new ArrayList<>();
        assertThrows(
                IOException.class,
                () -> first.step("charge", key -> {
                    keys.add(key);
                    throw new IOException("declined");
                }));
        assertWhy(claim.task().id(), "step 'charge'");
        assertRefused("step_repeated", "'charge'", () -> first.step("charge", key -> "again"));

        assertEquals(keys.get(0), nextRun().step("charge", key -> key));
        assertEquals(keys.get(0), nextRun().step("charge", key -> "again"));
    }

    @Test
    void aStepHasTheKeyThatAClaimsStepWouldHave() {
        FlowBackend.OfHandler first = run(create("order"));
        List<String> keys = new ArrayList<>();
        assertThrows(
                ClaimLostException.class,
                () -> first.step("charge", key -> {
                    keys.add(key);
                    return claims.release(claim.ref()).title();
                }));
        assertEquals(keys.get(0), claims.step(again(claim.ref()), "charge", key -> key));
    }

    @Test
    void aStepThatTakesAWhileIsShownWhileItWorks() {
        long id = create("order");
        FlowBackend.OfHandler flow = run(id);
        flow.step("quick", key -> "");
        flow.step("slow", key -> {
            Awaitility.await().atMost(PATIENCE).untilAsserted(() -> assertWhy(id, "has begun step 'slow'"));
            return "done";
        });
        assertEquals("done", nextRun().step("slow", key -> "again"));
    }

    @Test
    void aLostClaimNeitherStoresAStepNorStartsAnother() {
        long id = create("order");
        FlowBackend.OfHandler lost = run(id);
        lost.step("a", key -> "");
        assertThrows(ClaimLostException.class, () -> lost.step("b", key -> "" + nextRun()));
        assertThrows(
                ClaimLostException.class,
                () -> lost.step("c", key -> {
                    throw new AssertionError("it started");
                }));
        assertEquals(
                List.of("a"),
                tasks.flow(id).steps().stream()
                        .filter(step -> step.finishedAt().isPresent())
                        .map(TaskFlow.Step::name)
                        .toList());
    }

    @Test
    void aStepWithTooMuchOutputNeitherRunsAgainNorGivesAPart() {
        FlowBackend.OfHandler first = run(create("order"));
        first.step("small", key -> "");
        assertRefused("invalid_input", "1 MiB", () -> first.step("big", key -> "x".repeat((1 << 20) + 1)));
        FlowBackend.OfHandler second = nextRun();
        assertRefused("invalid_input", "1 MiB", () -> second.step("big", key -> "again"));
    }

    @Test
    void waitsForOneSignalAreReplayedInTheirOrder() {
        long id = create(NewTask.titled("order"));
        Wait paid = Wait.forSignal("paid").withTimeout(Duration.ofHours(1));
        assertEquals("pending", run(id).ask(paid).state());
        claims.release(claim.ref());
        clock.advance(Duration.ofHours(2));

        FlowBackend.OfHandler second = run(id);
        assertEquals("timed_out", second.ask(paid).state());
        assertEquals("pending", second.ask(paid).state());
        tasks.signal(id, "paid", "card");

        for (int replay = 0; replay < 2; replay++) {
            FlowBackend.OfHandler later = nextRun();
            assertEquals(Optional.empty(), later.ask(paid).payload());
            assertEquals(Optional.of("card"), later.ask(paid).payload());
        }
    }

    @Test
    void aSignalAnswersASuspendedWaitUnlessThatHasTimedOut() {
        Wait paid = Wait.forSignal("paid").withTimeout(Duration.ofHours(1)).named("payment");
        long early = create("early");
        long late = create("late");
        await(claim(early).ref(), paid);
        await(claim(late).ref(), paid);
        tasks.signal(early, "paid", "card");
        clock.advance(Duration.ofHours(2));
        tasks.signal(late, "paid", "card");

        assertEquals("timed_out", run(late).ask(paid).state());
        FlowBackend.OfHandler resumed = run(early);
        assertEquals(Optional.of("card"), resumed.ask(paid).payload());
        assertRefused(
                "wait_differs",
                "'payment'",
                () -> resumed.ask(Wait.forSignal("other").named("payment")));
    }

    private FlowBackend.OfHandler run(long id) {
        claim = claim(id);
        return BoardInternals.of(board).flows().ofHandler(claim);
    }

    private FlowBackend.OfHandler nextRun() {
        claims.release(claim.ref());
        return run(claim.task().id());
    }
}
