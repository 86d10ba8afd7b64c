package io.kanban.contract;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ErrorCodes;
import io.kanban.EventKinds;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.Rate;
import io.kanban.RunOutcomes;
import io.kanban.TaskStatus;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import io.kanban.worker.JobType;
import io.kanban.worker.ManualClock;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** Running what is due on the calling thread, under the board's clock. */
abstract class RunReadyContract extends BoardContract {
    private static final JobType<String> ORDER = JobType.of("order");
    private static final JobType<String> MAIL = JobType.of("mail");
    private static final JobType<String> CLEAN_UP = JobType.of("clean-up");

    @Test
    void aWeekOfAServicePassesWithoutWaiting() {
        ManualClock time = ManualClock.at(Instant.parse("2030-01-01T12:00:00Z"));
        List<String> diary = new ArrayList<>();
        Thread caller = Thread.currentThread();
        try (Board shop = openOn(time)) {
            Worker.Builder service = Worker.on(shop)
                    .handle(ORDER, (order, job) -> {
                        assertSame(caller, Thread.currentThread());
                        job.step("charge", key -> {
                            if (order.equals("B") && job.run().number() == 1) {
                                throw new IOException("the bank is down");
                            }
                            diary.add(hour(time) + " charge " + order);
                            return "paid";
                        });
                        WaitAnswer shipped = job.await(Wait.forSignal("shipped").withTimeout(Duration.ofDays(5)));
                        if (shipped.isPending()) {
                            return Outcome.suspended();
                        }
                        job.spawn(MAIL.task((shipped.timedOut() ? "sorry " : "shipped ") + order)
                                .build());
                        if (shipped.succeeded()
                                && job.await(Wait.forDelay(Duration.ofDays(4))).isPending()) {
                            return Outcome.suspended();
                        }
                        diary.add(hour(time) + " close " + order);
                        return Outcome.done();
                    })
                    .handle(MAIL, (text, job) -> Outcome.done("" + diary.add(hour(time) + " mail " + text)))
                    .handle(CLEAN_UP, (none, job) -> Outcome.done("" + diary.add(hour(time) + " clean up")));
            shop.schedules()
                    .set(
                            "nightly",
                            NewSchedule.cron("0 2 * * *")
                                    .zone(ZoneOffset.UTC)
                                    .task(CLEAN_UP.task("").build())
                                    .build());
            long a = shop.tasks().create(ORDER.task("A").build()).id();
            long b = shop.tasks()
                    .create(ORDER.task("B").backoff(Duration.ofMinutes(30)).build())
                    .id();

            service.runFor(Duration.ofDays(2), time);
            shop.tasks().signal(a, "shipped", null);
            service.runFor(Duration.ofDays(5), time);

            assertEquals(
                    List.of(
                            "01T12 charge A",
                            "01T12 charge B",
                            "02T02 clean up",
                            "03T02 clean up",
                            "03T12 mail shipped A",
                            "04T02 clean up",
                            "05T02 clean up",
                            "06T02 clean up",
                            "06T12 close B",
                            "06T12 mail sorry B",
                            "07T02 clean up",
                            "07T12 close A",
                            "08T02 clean up"),
                    diary);
            assertEquals(List.of("failed", "suspended", "completed"), outcomes(b));
            assertEquals(Instant.parse("2030-01-08T12:00:00Z"), time.instant());
        }
    }

    @Test
    void runForStopsWhenARateAllowsTheNextStart() {
        ManualClock time = ManualClock.at(clock.instant());
        try (Board own = openOn(time)) {
            own.lanes().set("default", lane -> lane.rate(Rate.of(2, HOUR)));
            for (int i = 0; i < 9; i++) {
                create(MAIL.task("m"));
            }
            Worker.Builder mailer = Worker.on(own).handle(MAIL, (text, job) -> Outcome.done());

            assertEquals(6, mailer.runFor(Duration.ofMinutes(150), time));
        }
    }

    @Test
    void itRunsWhatItsRunsMakeReadyAndLeavesWhatIsNotDue() {
        long parent = create("parent");
        long child = createAfter(parent);
        long later = create(NewTask.titled("later").notBefore(clock.instant().plus(HOUR)));
        long dispatched = create(command());
        Worker.Builder worker = Worker.on(board).handle(job -> {
            job.note("here");
            return Outcome.done();
        });

        assertEquals(2, worker.runReady());
        assertStatus(TaskStatus.DONE, parent, child);
        assertTrue(eventKinds(child).contains(EventKinds.HEARTBEAT));
        assertEquals(0, worker.runReady());

        clock.advance(HOUR);
        assertEquals(1, worker.runReady());
        assertStatus(TaskStatus.DONE, later);
        assertStatus(TaskStatus.READY, dispatched);
        assertEquals(List.of(), board.stats().workers());
    }

    @Test
    void aTimeoutFollowsTheBoardsClock() {
        long watching = create(NewTask.titled("watching").timeout(HOUR).maxAttempts(1));
        long stuck = create(NewTask.titled("stuck").timeout(HOUR).maxAttempts(1));
        long slow = create(NewTask.titled("slow").timeout(Duration.ofMillis(1)));
        List<Boolean> cancelled = new ArrayList<>();

        Worker.on(board)
                .handle(job -> {
                    cancelled.add(job.isCancelled());
                    if (job.task().id() == slow) {
                        await().until(() -> true); // Its first poll comes after 100 ms of real time.
                        return job.isCancelled() ? Outcome.failed("real time counted") : Outcome.done();
                    }
                    clock.advance(HOUR);
                    if (job.task().id() == stuck) {
                        new CountDownLatch(1).await();
                    }
                    cancelled.add(job.isCancelled());
                    return Outcome.released();
                })
                .runReady();

        assertEquals(List.of(false, true, false, false), cancelled);
        assertEquals(List.of(RunOutcomes.TIMED_OUT), outcomes(watching));
        assertEquals(List.of(RunOutcomes.TIMED_OUT), outcomes(stuck));
        assertEquals(List.of(RunOutcomes.COMPLETED), outcomes(slow));
        assertFalse(Thread.interrupted());
    }

    @Test
    void aCancelInterruptsOnlyTheHandler() {
        long first = create("first");
        long second = create("second");

        Worker.on(board)
                .handle(job -> {
                    if (job.task().id() == first) {
                        tasks.cancel(List.of(first));
                        new CountDownLatch(1).await();
                    }
                    return Outcome.done();
                })
                .runReady();

        assertFalse(tasks.runs(first).get(0).holding());
        assertStatus(TaskStatus.DONE, second);
        assertFalse(Thread.interrupted());
    }

    @Test
    void theCallersInterruptEndsItAfterTheCurrentRun() {
        long first = create("first");
        long second = create("second");

        int runs = Worker.on(board)
                .handle(job -> {
                    Thread.currentThread().interrupt();
                    return Outcome.done();
                })
                .runReady();

        assertTrue(Thread.interrupted());
        assertEquals(1, runs);
        assertStatus(TaskStatus.DONE, first);
        assertStatus(TaskStatus.READY, second);
    }

    @Test
    void runForRefusesAClockThatIsNotTheBoards() {
        assertRefused(
                ErrorCodes.INVALID_INPUT,
                "does not run on this clock",
                () -> Worker.on(board).handle(job -> Outcome.done()).runFor(HOUR, ManualClock.at(Instant.EPOCH)));
    }

    /** The day of the month and the hour. */
    private static String hour(ManualClock time) {
        return time.instant().toString().substring(8, 13);
    }
}
