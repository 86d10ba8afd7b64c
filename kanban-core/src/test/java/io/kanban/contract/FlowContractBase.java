package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRef;
import io.kanban.Explanation;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.Wait;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.maintenance.doctor.Invariants;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** What the contracts for subtasks, waits and steps share. Each test ends with a check of the doctor's rules. */
abstract class FlowContractBase extends BoardContract {
    @AfterEach
    void assertSound() {
        assertEquals(List.of(), Boards.storeOf(board).read(read -> Invariants.violations(read.handle())));
    }

    /** Creates a task and claims it. */
    ClaimRef start(String title) {
        return claim(create(title)).ref();
    }

    ClaimRef again(ClaimRef earlier) {
        return claim(earlier.taskId()).ref();
    }

    /** Ends the run without a success, and begins the next. */
    ClaimRef rerun(ClaimRef claim) {
        claims.release(claim);
        return again(claim);
    }

    long spawn(ClaimRef claim, String title) {
        return spawn(claim, NewTask.titled(title));
    }

    long spawn(ClaimRef claim, NewTask.Builder subtask) {
        return claims.spawn(claim, subtask.build()).id();
    }

    String await(ClaimRef claim, Wait wait) {
        return claims.await(claim, wait).state();
    }

    static List<Long> idsOf(Stream<? extends Task> found) {
        return found.map(Task::id).toList();
    }

    void assertWhy(long id, String words, Long... waitingFor) {
        Explanation why = tasks.why(id);
        assertTrue(why.message().contains(words), why.message());
        assertEquals(List.of(waitingFor), why.waitingFor());
    }
}
