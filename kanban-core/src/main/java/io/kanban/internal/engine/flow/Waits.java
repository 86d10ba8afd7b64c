package io.kanban.internal.engine.flow;

import io.kanban.ConflictException;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import io.kanban.internal.engine.context.SubtaskCounter;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.runs.RunFinisher;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.FlowStatements;
import io.kanban.internal.store.flow.FlowDao;
import io.kanban.internal.store.flow.SubtaskDao;
import io.kanban.internal.store.flow.WaitDao;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers a task's waits, and suspends it for those that have no answer yet. */
public final class Waits {
    static final String SUBTASKS = "subtasks";
    static final String SIGNAL = "signal";
    static final String DELAY = "delay";

    private static final String PENDING = "pending";
    private static final String OK = "ok";
    private static final String FAILED = "failed";
    private static final String TIMED_OUT = "timed_out";

    private Waits() {}

    /** Gives the stored answer, or stores the one that is due. A pending wait leaves the run open. */
    public static WaitAnswer ask(WriteContext write, ClaimedTask claimed, Wait asked) {
        WaitDao waits = write.transaction.dao(WaitDao.class);
        int number = asked.name().isPresent()
                ? 0
                : waits.lastAnswered(claimed.task().id, nameOf(asked), claimed.run().number) + 1;
        return ask(write, claimed, asked, number);
    }

    /** @param number 0 for a wait that was given a name, else its place among the run's waits for the same thing */
    static WaitAnswer ask(WriteContext write, ClaimedTask claimed, Wait asked, int number) {
        WaitDao waits = write.transaction.dao(WaitDao.class);
        TaskRow task = claimed.task();
        WaitDao.WaitRow wait = findOrBegin(write, claimed, asked, number);
        String state = wait.state();
        if (state.equals(PENDING)) {
            state = stateNow(write, wait);
            if (wait.kind().equals(SUBTASKS) && (state.equals(OK) || state.equals(FAILED))) {
                write.transaction.dao(SubtaskDao.class).markAwaited(task.id);
                write.transaction.dao(FlowDao.class).countAllAsAwaited(task.id);
                SubtaskCounter.follow(write, task, FlowDao.Counts.NONE);
                write.tasks.updateReadiness(List.of(task));
            }
        }
        if (wait.run() != claimed.run().number || !state.equals(wait.state())) {
            waits.update(wait, claimed.run().number, state);
        }
        String signal = wait.signal();
        return new View(state, signal != null && state.equals(OK) ? waits.payload(task.id, signal) : Optional.empty());
    }

    /**
     * Ends the run, and leaves the task to be woken by any of the run's pending waits. If one of them has been met
     * since it was asked for, the task is ready at once.
     */
    public static void suspend(WriteContext write, TaskRow task, RunRow run) {
        List<WaitDao.WaitRow> pending = task.flow.has(FlowState.USED)
                ? write.transaction.dao(WaitDao.class).pending(task.id, run.number)
                : List.of();
        if (pending.isEmpty()) {
            String error = "it asked to be suspended, but none of its waits is pending";
            RunFinisher.settle(write, task, run, RunEnd.of(RunOutcome.FAILED, error));
            return;
        }
        if (pending.stream().allMatch(wait -> stateNow(write, wait).equals(PENDING))) {
            task.flow.suspend(
                    pending.stream().mapToLong(WaitDao.WaitRow::endsAt).min().orElseThrow(),
                    pending.stream().anyMatch(wait -> wait.kind().equals(SUBTASKS)));
        }
        RunFinisher.settle(write, task, run, RunEnd.of(RunOutcome.SUSPENDED, null));
    }

    /** Empty if the stored wait is for something else. */
    static Optional<WaitAnswer> replay(Wait asked, FlowStatements.AnsweredWait stored) {
        if (!isFor(asked, stored.kind(), stored.signal())) {
            return Optional.empty();
        }
        return Optional.of(
                new View(stored.state(), Optional.ofNullable(stored.state().equals(OK) ? stored.payload() : null)));
    }

    static String nameOf(Wait wait) {
        return wait.name()
                .orElse(kindOf(wait) + wait.signal().map(signal -> " " + signal).orElse(""));
    }

    private static String kindOf(Wait wait) {
        return wait.subtasks() ? SUBTASKS : wait.signal().isPresent() ? SIGNAL : DELAY;
    }

    private static boolean isFor(Wait asked, String kind, @Nullable String signal) {
        return kindOf(asked).equals(kind) && asked.signal().equals(Optional.ofNullable(signal));
    }

    private static WaitDao.WaitRow findOrBegin(WriteContext write, ClaimedTask claimed, Wait asked, int number) {
        WaitDao waits = write.transaction.dao(WaitDao.class);
        long task = claimed.task().id;
        int run = claimed.run().number;
        String name = nameOf(asked);
        WaitDao.WaitRow stored = waits.find(task, name, number).orElse(null);
        if (stored == null) {
            stored = new WaitDao.WaitRow(
                    task,
                    name,
                    number,
                    kindOf(asked),
                    asked.signal().orElse(null),
                    run,
                    write.now,
                    after(write, asked.delay()),
                    after(write, asked.timeout()),
                    PENDING);
            waits.insert(stored);
        } else if (!isFor(asked, stored.kind(), stored.signal())) {
            throw new ConflictException(
                    "wait_differs",
                    "task " + task + " has a wait named '" + name + "' already, which is for something else",
                    "Give each wait a name of its own.");
        }
        return stored;
    }

    private static @Nullable Long after(WriteContext write, Optional<Duration> length) {
        return length.map(known -> write.now + known.toMillis()).orElse(null);
    }

    /** Whichever came first decides, so the answer does not depend on how soon the task runs again. */
    private static String stateNow(WriteContext write, WaitDao.WaitRow wait) {
        long metAt = FlowState.NEVER;
        String met = OK;
        String signal = wait.signal();
        Long dueAt = wait.dueAt();
        if (signal != null) {
            metAt = write.transaction
                    .dao(WaitDao.class)
                    .sentAt(wait.taskId(), signal)
                    .orElse(metAt);
        } else if (dueAt != null) {
            metAt = dueAt <= write.now ? dueAt : metAt;
        } else {
            FlowDao flows = write.transaction.dao(FlowDao.class);
            FlowDao.Counts counts = flows.counts(wait.taskId()).orElseThrow();
            metAt = counts.open() == 0 ? flows.changedAt(wait.taskId()) : metAt;
            met = counts.broken() == 0 ? OK : FAILED;
        }
        long timeoutAt = Objects.requireNonNullElse(wait.timeoutAt(), FlowState.NEVER);
        if (timeoutAt < metAt && timeoutAt <= write.now) {
            return TIMED_OUT;
        }
        return metAt == FlowState.NEVER ? PENDING : met;
    }

    private record View(String state, Optional<String> payload) implements WaitAnswer {
        @Override
        public boolean isPending() {
            return state.equals(PENDING);
        }

        @Override
        public boolean succeeded() {
            return state.equals(OK);
        }

        @Override
        public boolean timedOut() {
            return state.equals(TIMED_OUT);
        }
    }
}
