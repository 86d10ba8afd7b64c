package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ErrorCodes;
import io.kanban.KanbanException;
import io.kanban.NewTask;
import io.kanban.RunOutcomes;
import io.kanban.TaskStatus;
import io.kanban.worker.JobType;
import io.kanban.worker.Outcome;
import io.kanban.worker.PayloadCodec;
import io.kanban.worker.TaskContext;
import io.kanban.worker.Worker;
import io.kanban.worker.WorkerListener;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Handlers by type, and what a worker tells its listeners. */
abstract class TypedJobContract extends BoardContract {
    private static final JobType<Integer> SQUARE =
            JobType.of("square", PayloadCodec.of(Object::toString, Integer::valueOf));
    private static final JobType<String> GREET = JobType.of("greet");

    private static final class Recorder implements WorkerListener {
        final List<String> calls = new CopyOnWriteArrayList<>();
        final List<Outcome> outcomes = new CopyOnWriteArrayList<>();

        @Override
        public void jobStarted(TaskContext job) {
            calls.add("started " + job.task().id() + " on "
                    + Thread.currentThread().getName());
        }

        @Override
        public void jobEnded(TaskContext job, Outcome outcome, Duration duration) {
            calls.add(outcome.kind() + " " + job.task().id() + " on "
                    + Thread.currentThread().getName());
            outcomes.add(outcome);
        }
    }

    private Worker.Builder squaring() {
        return Worker.on(board).handle(SQUARE, (number, job) -> Outcome.done(Integer.toString(number * number)));
    }

    @Test
    void aWorkerClaimsOnlyTheTypesThatItKnows() {
        long greeting = create(GREET.task("Ada").priority(9));
        long plain = create("plain");
        long square = create(SQUARE.task(7));

        try (Worker older = squaring().start()) {
            assertTrue(older.awaitIdle(PATIENCE));
        }
        assertEquals(Optional.of("49"), tasks.get(square).result());
        assertEquals(List.of(), outcomes(greeting));
        assertEquals(List.of(), outcomes(plain));

        try (Worker newer = squaring()
                .handle(GREET, (name, job) -> Outcome.done("Hello, " + name))
                .start(job -> Outcome.done("untyped"))) {
            assertTrue(newer.awaitIdle(PATIENCE));
        }
        assertEquals(Optional.of("Hello, Ada"), tasks.get(greeting).result());
        assertEquals(Optional.of("untyped"), tasks.get(plain).result());
    }

    @Test
    void aHandlerOfUntypedTasksLeavesTypedOnesAlone() {
        long square = create(SQUARE.task(7));

        assertEquals(0, Worker.on(board).handle(job -> Outcome.done()).runReady());
        assertEquals(7, SQUARE.payloadOf(tasks.get(square)));
    }

    @Test
    void aPayloadThatDoesNotDecodeFailsItsTaskOnceWithTheReason() {
        long bad =
                create(NewTask.titled("by hand").type("square").payload("seven").maxAttempts(5));
        long absent = create(NewTask.titled("by hand").type("square"));
        long good = create(SQUARE.task(3));

        assertEquals(3, squaring().runReady());

        assertStatus(TaskStatus.FAILED, bad, absent);
        assertStatus(TaskStatus.DONE, good);
        assertEquals(List.of(RunOutcomes.FAILED), outcomes(bad));
        assertEquals(
                Optional.of("the payload does not decode as type square:"
                        + " java.lang.NumberFormatException: For input string: \"seven\""),
                tasks.get(bad).lastError());
        assertTrue(tasks.log(tasks.runs(bad).get(0)).storedTail().orElseThrow().contains("Integer.valueOf"));
    }

    @Test
    void mistakesInSettingUpAreNamed() {
        JobType<String> refusing = JobType.of("refusing", PayloadCodec.of(value -> null, text -> text));

        assertRefused(
                ErrorCodes.INVALID_INPUT, "no handler", () -> Worker.on(board).start());
        assertRefused(
                ErrorCodes.INVALID_INPUT,
                "square has a handler already",
                () -> squaring().handle(JobType.of("square"), (text, job) -> Outcome.done()));
        assertRefused(ErrorCodes.INVALID_INPUT, "cannot be encoded for type refusing", () -> refusing.task("x"));
        assertRefused(ErrorCodes.INVALID_INPUT, "not of type square", () -> SQUARE.payloadOf(tasks.get(create("t"))));
        assertRefused(
                ErrorCodes.INVALID_INPUT,
                "thread factory",
                () -> squaring().threadFactory(body -> null).start());
    }

    @Test
    void listenersHearOfEachJobOnTheFactorysThreadWhateverOtherListenersThrow() {
        long good = create(GREET.task("good"));
        long bad = create(GREET.task("bad").maxAttempts(1));
        IOException thrown = new IOException("no mail server");
        Recorder recorder = new Recorder();
        WorkerListener broken = new WorkerListener() {
            @Override
            public void jobStarted(TaskContext job) {
                throw new IllegalStateException("a listener's bug");
            }
        };

        try (Worker worker = Worker.on(board)
                .listener(broken)
                .listener(recorder)
                .threadFactory(body -> new Thread(body, "mine"))
                .handle(GREET, (text, job) -> {
                    if (text.equals("bad")) {
                        throw thrown;
                    }
                    return Outcome.done(text);
                })
                .start()) {
            assertTrue(worker.awaitIdle(PATIENCE));
        }

        assertEquals(
                List.of(
                        "started " + good + " on mine",
                        "completed " + good + " on mine",
                        "started " + bad + " on mine",
                        "failed " + bad + " on mine"),
                recorder.calls);
        assertEquals(List.of(Outcome.done("good"), Outcome.failed(thrown.toString())), recorder.outcomes);
        assertSame(thrown, recorder.outcomes.get(1).cause().orElseThrow());
    }

    @Test
    void aListenerHearsThatAJobWasCancelledWhateverItsHandlerSays() {
        long id = create("t");
        Recorder recorder = new Recorder();
        StubbornHandler handler = new StubbornHandler();
        try (Worker worker = Worker.on(board).listener(recorder).start(handler);
                handler) {
            handler.awaitStart();
            tasks.cancel(List.of(id));
            handler.awaitInterrupt();
            assertTrue(worker.isRunning());
        }
        assertEquals(RunOutcomes.CANCELLED, recorder.outcomes.get(0).kind());
    }

    @Test
    void aListenerHearsWhyTheWorkerStoppedAndMayCloseIt() throws Exception {
        Board own = openAgain();
        CompletableFuture<Worker> started = new CompletableFuture<>();
        CompletableFuture<Throwable> heard = new CompletableFuture<>();
        started.complete(Worker.on(own)
                .listener(new WorkerListener() {
                    @Override
                    public void workerFailed(KanbanException reason) {
                        started.join().close();
                        heard.complete(reason);
                    }
                })
                .start(job -> Outcome.done()));

        own.close();

        Throwable reason = heard.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertEquals(
                ErrorCodes.CLOSED,
                assertInstanceOf(KanbanException.class, reason).code());
    }
}
