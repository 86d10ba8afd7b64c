package io.kanban.internal.spi;

import io.kanban.Claim;
import io.kanban.ClaimRef;
import io.kanban.Claims;
import io.kanban.Progress;
import io.kanban.StepBody;
import io.kanban.Task;
import io.kanban.Tasks;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Subtasks, steps, waits and progress, in the forms that the commands, servers and workers need. */
public interface FlowBackend {
    /** A step that a run has reached. */
    final class BegunStep {
        private final String key;
        private final byte @Nullable [] output;

        public BegunStep(String key, byte @Nullable [] output) {
            this.key = key;
            this.output = output;
        }

        public String key() {
            return key;
        }

        /** What an earlier run stored. Empty if the step is to be done now. */
        public Optional<byte[]> output() {
            return Optional.ofNullable(output);
        }

        public Optional<String> text() {
            return output().map(bytes -> new String(bytes, StandardCharsets.UTF_8));
        }
    }

    /** The steps and waits of one run of a library worker's handler. */
    interface OfHandler {
        /** Like {@link Claims#step}. */
        <E extends Exception> String step(String name, StepBody<E> body) throws E;

        /** Like {@link FlowBackend#ask}. */
        WaitAnswer ask(Wait wait);
    }

    /** What a spawn did. The ids are those of its rows, in their order. */
    record Spawned(List<Long> ids, TaskImporter.Summary summary) {}

    /** Spawns all of the rows or none, in bounded memory. {@link TaskImporter#importRows} says what the rows must obey. */
    Spawned spawnRows(ClaimRef claim, Iterable<ImportRow> rows);

    /** {@link Tasks#subtasks}, from the first whose id is above {@code after}. */
    Stream<Task> subtasks(long taskId, long after);

    /** {@link Tasks#parents}, from the first whose id is above {@code after}. */
    Stream<Task> parents(long taskId, long after);

    BegunStep beginStep(ClaimRef claim, String name);

    /**
     * Stores a step as done. If its output is over the limit, it throws after that.
     *
     * @param size the length of the whole output, of which {@code output} need hold no more than the limit
     */
    void finishStep(ClaimRef claim, String name, byte[] output, long size);

    /** Like {@link Claims#await}, but a pending wait leaves the run open, for a caller that has yet to end it. */
    WaitAnswer ask(ClaimRef claim, Wait wait);

    /** For a run whose token is used for no other step or wait. Call it once for each run. */
    OfHandler ofHandler(Claim claim);

    /** The progress of the running tasks that have reported any, by rising id. */
    Map<Long, Progress> progressOfRunning();

    /**
     * Gives a function from some parents to those parents and the subtasks that count as parents with them, by rising id.
     * It reads the board only for a parent that has such subtasks now, so it suits a pass over every task.
     */
    UnaryOperator<List<Long>> parentsWithSubtasks();

    /** The number of unfinished tasks whose next run relies on a stored subtask, step, wait or signal. */
    long countUnderWay();
}
