package io.kanban.internal.maintenance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Recovery;
import io.kanban.TaskStatus;
import io.kanban.Wait;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A flow that is under way survives a restore and a recovery, and one that has lost a part stops for a person. */
class FlowRecoveryTest extends MaintenanceTestBase {
    private long order;
    private long child;
    private long subtask;

    @BeforeEach
    void suspendAFlow() {
        order = create("order");
        child = create(NewTask.titled("child").after(order));
        ClaimRef claim = claim(order);
        board.claims().step(claim, "charge", key -> "receipt");
        subtask = board.claims().spawn(claim, NewTask.titled("label").build()).id();
        board.claims().await(claim, Wait.forSubtasks());
    }

    private Board recovered(boolean complete) {
        board.close();
        Recovery recovery = opener().recover(folder.resolve("new"));
        assertEquals(complete, recovery.complete(), recovery::toString);
        assertHealthy(Kanban.at(recovery.directory()).doctor());
        board = Kanban.at(recovery.directory()).clock(clock).open();
        return board;
    }

    @Test
    void aSoundFlowGoesOnAfterARecovery() {
        assertTrue(recovered(true).tasks().get(order).suspended());
        board.claims().complete(claim(subtask), null);
        assertEquals("receipt", board.claims().step(claim(order), "charge", key -> "charged twice"));
    }

    @Test
    void aRestoredFlowGoesOnFromItsBackup() {
        board.tasks().signal(order, "shipped", "1Z999");
        ClaimRef label = claim(subtask);
        Path backup = board.maintenance().backup(folder.resolve("backup")).file();
        String keyBefore = board.claims().step(label, "print", key -> key);
        board.close();

        opener().restore(backup);
        board = opener().open();
        assertHealthy(board.maintenance().doctor());
        assertTrue(board.tasks().get(order).suspended());
        board.lanes().resume("default");
        label = claim(subtask);
        assertEquals(keyBefore, board.claims().step(label, "print", key -> key));
        board.claims().complete(label, null);

        ClaimRef claim = claim(order);
        assertEquals("receipt", board.claims().step(claim, "charge", key -> "charged twice"));
        assertEquals(
                subtask,
                board.claims().spawn(claim, NewTask.titled("label").build()).id());
        assertTrue(board.claims().await(claim, Wait.forSubtasks()).succeeded());
        assertEquals(
                Optional.of("1Z999"),
                board.claims().await(claim, Wait.forSignal("shipped")).payload());
        board.claims().complete(claim, null);
        assertEquals(TaskStatus.READY, board.tasks().get(child).status());
    }

    @ParameterizedTest
    @ValueSource(strings = {"flow_steps", "subtasks", "flows"})
    void aTaskThatWouldRepeatLostWorkIsBlocked(String table) throws Exception {
        wreck(pages(table, "leaf").get(0));
        assertEquals(TaskStatus.BLOCKED, recovered(false).tasks().get(order).status());
        assertEquals(
                table.equals("flow_steps") ? TaskStatus.TODO : TaskStatus.BLOCKED,
                board.tasks().get(child).status());
    }

    @Test
    void aTaskWhoseWaitIsLostRunsAgain() throws Exception {
        wreck(pages("flow_waits", "leaf").get(0));
        assertEquals(TaskStatus.READY, recovered(false).tasks().get(order).status());
    }

    @Test
    void theDoctorFindsAWrongCountAndAMissedWakeUp() {
        assertHealthy(board.maintenance().doctor());
        tamper("UPDATE flows SET open_subtasks = 2");
        assertSays("counts of subtasks", board.maintenance().doctor().problems());
        tamper("UPDATE flows SET open_subtasks = 1");
        tamper("DELETE FROM flow_waits");
        assertSays("nothing left to wait for", board.maintenance().doctor().problems());
    }
}
