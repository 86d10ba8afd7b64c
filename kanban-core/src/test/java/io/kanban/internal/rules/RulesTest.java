package io.kanban.internal.rules;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.kanban.TaskStatus;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.TaskRow;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RulesTest {
    @Test
    void pausesDoubleUpToAnHourAndNeverOverflow() {
        assertEquals(
                List.of(1_000L, 2_000L, 1_250L),
                List.of(
                        RetryPolicy.pause(1_000, 0, 0),
                        RetryPolicy.pause(1_000, 1, 0),
                        RetryPolicy.pause(1_000, 0, 1)));
        assertEquals(3_600_000, RetryPolicy.pause(1_000, Integer.MAX_VALUE, 1));
        assertEquals(7_200_000, RetryPolicy.pause(7_200_000, 3, 1));
        assertEquals(0, RetryPolicy.pause(0, 5_000, 1));
    }

    @Test
    void aFinalTaskCannotStartRunning() {
        TaskRow done = new TaskRow(1, new Definition(), TaskStatus.DONE);
        assertThrows(IllegalStateException.class, () -> StateMachine.move(done, TaskStatus.RUNNING, 0));
    }

    @Test
    void aDiamondIsNoCycleAndALongRingIs() {
        assertEquals(List.of(), Cycles.find(4, new int[] {0, 0, 1, 2}, new int[] {1, 2, 3, 3}));
        assertEquals(List.of(1, 2), Cycles.find(3, new int[] {0, 1, 2}, new int[] {1, 2, 1}));
        int nodes = 200_000;
        int[] next = IntStream.range(0, nodes).map(node -> (node + 1) % nodes).toArray();
        assertEquals(
                nodes,
                Cycles.find(nodes, IntStream.range(0, nodes).toArray(), next).size());
    }
}
