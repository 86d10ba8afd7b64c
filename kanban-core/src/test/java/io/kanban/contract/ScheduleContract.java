package io.kanban.contract;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Diagnosis;
import io.kanban.Firing;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.Schedule;
import io.kanban.Task;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.worker.JobType;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** When schedules fire: on time, after downtime, through edits and steps of the clock, and in a race. */
abstract class ScheduleContract extends ScheduleContractBase {
    @Test
    void listsEachSchedulesOwnFiringsAndSkipsNewestFirst() {
        set(hourly());
        board.schedules().set("S", hourly().overlap("allow").build());
        board.schedules().set("t", hourly().overlap("allow").build());
        IntStream.of(1, 2, 3).forEach(hour -> tickAt(hour(hour)));

        assertEquals(
                List.of("t@" + hour(3), "t@" + hour(2)),
                board.schedules().firings("t", 2).stream().map(Firing::batch).toList());
        assertEquals(
                List.of(hour(3).toString(), hour(2).toString()),
                board.schedules().skips("s", 9).stream()
                        .map(skip -> skip.data().get("scheduled_at"))
                        .toList());
        assertEquals(List.of(), board.schedules().skips("S", 9));
        List<String> names =
                board.schedules().list().stream().map(Schedule::name).toList();
        assertEquals(
                names.subList(1, 2),
                board.schedules().list(names.get(0), 1).stream()
                        .map(Schedule::name)
                        .toList());
    }

    @Test
    void aFiringIsTheTaskInABatchOfItsInstant() {
        NewTask task = NewTask.titled("report")
                .key("send")
                .lane("reports")
                .priority(-3)
                .label("a")
                .command(List.of("echo", "it's \"quoted\"\n"))
                .cwd(Path.of("/srv"))
                .payload("")
                .env("TO", "{\"x\"}")
                .timeout(HOUR)
                .maxAttempts(7)
                .review(true)
                .build();
        Schedule schedule = set(NewSchedule.cron("0 22 * * *")
                .zone(ZoneId.of("America/New_York"))
                .task(task));
        assertEquals(Optional.of(hour(3)), schedule.nextAt());
        assertEquals(Optional.of(hour(3)), tick());

        tickAt(hour(3).minusMillis(1));
        assertEquals(List.of(), batches());
        tickAt(hour(3));
        tick();

        assertEquals(at(3), batches());
        Task fired = tasks.get("s@2030-01-01T03:00:00Z/send");
        assertEquals(
                Map.of(
                        "TO", "{\"x\"}",
                        "KANBAN_SCHEDULED_AT", "2030-01-01T03:00:00Z",
                        "KANBAN_SCHEDULED_DATE", "2029-12-31"),
                fired.env());
        assertEquals(
                List.of(DefinitionField.KEY, DefinitionField.BATCH, DefinitionField.ENV),
                DefinitionField.differing(Definition.of(task), Definition.of(fired.definition())));
        assertEquals(List.of("created", "schedule-fired"), eventKinds(fired.id()));
        assertEquals(Optional.of(hour(27)), tick());
    }

    @Test
    void settingTheSameDefinitionAgainWritesNothing() {
        assertEquals(Optional.empty(), tick());
        set(hourly());
        long events = board.events().since(0).count();
        set(hourly());
        tick();
        assertEquals(events, board.events().since(0).count());
    }

    @Test
    void afterAWeekAwayTheLatestFiresAndOneEventCoversTheRest() {
        set(hourly());
        tickAt(hour(168).plusSeconds(1_800));
        assertEquals(at(168), batches());
        assertEquals(List.of("missed 167 " + hour(167)), skips());
        assertTrue(board.schedules().get("s").lastSkip().orElseThrow().contains("167 firings"));
    }

    @Test
    void missedSkipFiresOnlyWhatIsOnTime() {
        set(hourly().missed("skip"));
        tickAt(hour(2).plusSeconds(61));
        assertEquals(List.of(), batches());
        tickAt(hour(4).plusSeconds(59));
        assertEquals(at(4), batches());
        assertEquals(List.of("missed 2 " + hour(2), "missed 1 " + hour(3)), skips());
    }

    @Test
    void missedAllRunsThemOneByOneOldestFirst() {
        set(hourly().missed("all"));
        tickAt(hour(4));
        assertEquals(3, board.schedules().get("s").queued());
        assertEquals(oneByOne(at(1, 2, 3, 4)), rounds());
        assertEquals(List.of(), skips());
    }

    @Test
    void restartsMoreOftenThanThePeriodDoNotPutItOff() {
        for (int minutes = 0; minutes <= 180; minutes += 20) {
            try (Board restarted = openAgain()) {
                restarted.schedules().set("s", NewSchedule.every(HOUR).task(JOB).build());
                BoardInternals.of(restarted).ticker().tick();
            }
            work();
            clock.advance(Duration.ofMinutes(20));
        }
        assertEquals(at(1, 2, 3), batches());
    }

    @Test
    void aClockSetBackRepeatsNothing() {
        set(hourly());
        for (int hour : new int[] {1, 2, 3, 1, 2, 3, 4}) {
            tickAt(hour(hour));
            work();
        }
        assertEquals(at(1, 2, 3, 4), batches());
        assertEquals(List.of(), skips());
    }

    @Test
    void aClockThatWasYearsAheadDoesNotSilenceIt() {
        set(hourly());
        for (int hour : new int[] {1, 90_000, 0, 1, 2}) {
            tickAt(hour(hour));
            work();
        }
        assertEquals(at(1, 90_000, 2), batches());
    }

    @Test
    void anEditKeepsWhatWasDueAndFiresNoPastTimeOfItsOwn() {
        set(hourly());
        clock.advance(Duration.ofMinutes(100));
        Schedule edited =
                set(NewSchedule.cron("30 * * * *").zone(ZoneId.of("UTC")).task(JOB));
        tick();
        assertEquals(at(1), batches());
        assertEquals(Optional.of(hour(2).plusSeconds(1_800)), edited.nextAt());
        assertEquals(at(1).get(0), edited.lastFiring().orElseThrow().batch());
    }

    @Test
    void anEditOfTheTaskKeepsAMissedInstant() {
        set(hourly());
        clock.advance(Duration.ofMinutes(90));
        set(hourly().task(NewTask.titled("new").build()));
        tick();
        assertEquals(at(1), batches());
        assertEquals("new", tasks.get(1).title());
    }

    @Test
    void aPauseOutlastsAnEditAndItsInstantsAreSkipped() {
        set(hourly().missed("all"));
        board.schedules().pause("s");
        tickAt(hour(2));
        assertTrue(set(hourly().missed("all").keep(5)).paused());
        assertEquals(Optional.empty(), board.schedules().get("s").nextAt());
        clock.advance(Duration.ofMinutes(70));
        assertFalse(board.schedules().resume("s").paused());
        tickAt(hour(4));
        assertEquals(at(4), batches());
        assertEquals(List.of("paused 3 " + hour(3)), skips());
    }

    @Test
    void hostsThatRaceFireEachInstantOnce() {
        set(hourly().missed("all").overlap("allow"));
        ExecutorService threads = Executors.newFixedThreadPool(3);
        try (Board second = openAgain();
                Board third = openAgain()) {
            for (int hour = 1; hour <= 20; hour++) {
                clock.advance(HOUR);
                Instant now = clock.instant();
                List<Runnable> racers = List.of(
                        this::tick,
                        () -> BoardInternals.of(second).ticker().tick(),
                        () -> third.schedules().backfill("s", hour(1), now));
                racers.stream()
                        .map(racer -> CompletableFuture.runAsync(racer, threads))
                        .toList()
                        .forEach(CompletableFuture::join);
            }
        } finally {
            threads.shutdown();
        }
        assertEquals(at(IntStream.rangeClosed(1, 20).toArray()), batches());
    }

    @Test
    void oneTickFiresMoreSchedulesThanOneTransactionTakes() {
        for (int i = 0; i < 120; i++) {
            board.schedules().set("s" + i, hourly().build());
        }
        tickAt(hour(1));
        assertEquals(120, batches().stream().distinct().count());
    }

    @Test
    void aWorkerFiresATypedJobWithNoDispatcher() {
        JobType<String> report = JobType.of("report");
        set(hourly().task(report.task("sales").build()));
        clock.advance(HOUR);
        List<String> seen = new ArrayList<>();
        Worker.on(board)
                .handle(report, (value, job) -> {
                    seen.add(value + " " + job.task().env().get("KANBAN_SCHEDULED_AT"));
                    return Outcome.done();
                })
                .runReady();
        assertEquals(List.of("sales " + hour(1)), seen);
    }

    @Test
    void aWorkerFiresWhileItsOnlyHandlerIsBusy() {
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch finish = new CountDownLatch(1);
        create("long");
        set(NewSchedule.every(Duration.ofSeconds(1)).task(JOB));
        try (Worker worker = Worker.on(board).concurrency(1).start(job -> {
            started.countDown();
            finish.await();
            return Outcome.done();
        })) {
            try {
                await().atMost(PATIENCE).until(() -> started.getCount() == 0);
                clock.advance(Duration.ofSeconds(1));
                await().atMost(PATIENCE).until(() -> !batches().isEmpty());
            } finally {
                finish.countDown();
            }
            assertTrue(worker.awaitIdle(PATIENCE));
        }
        assertTrue(tasks.batch("s@" + START.plusSeconds(1)).isSettled());
    }

    @Test
    void aScheduleThatCannotFireStopsNoOther() {
        board.lanes().set("checked", lane -> lane.command(List.of("true")));
        board.schedules()
                .set(
                        "refused",
                        hourly().task(NewTask.titled("v")
                                        .lane("checked")
                                        .verify("true")
                                        .build())
                                .build());
        board.schedules().set("garbled", hourly().build());
        set(hourly());
        board.lanes().remove("checked");
        Boards.storeOf(board)
                .write(sql -> sql.handle().execute("UPDATE schedules SET zone = 'Mars/Base' WHERE name = 'garbled'"));

        tickAt(hour(1));

        assertEquals(at(1), batches());
        assertEquals(List.of("invalid 1 " + hour(1), "invalid 1 " + hour(1)), skips());
        List<Diagnosis.Finding> problems = board.maintenance().doctor().problems().stream()
                .filter(finding -> finding.check().equals("schedules"))
                .toList();
        assertTrue(problems.get(0).message().contains("'garbled' cannot be read"), problems::toString);
        assertTrue(board.schedules().set("garbled", hourly().build()).paused());
        assertEquals(3, board.schedules().list().size());
    }

    @Test
    void badDefinitionsAreRefused() {
        assertRefused("invalid_input", "cannot hold @", () -> board.schedules().set("a@b", hourly().build()));
        assertRefused("invalid_input", "limit is 200", () -> board.schedules().set("n".repeat(201), hourly().build()));
        assertRefused("invalid_input", "latest, all, skip", () -> hourly().missed("some"));
        assertRefused("invalid_input", "at least 1", () -> hourly().keep(0));
        assertRefused("invalid_input", "a task or a file", () -> set(NewSchedule.every(HOUR)));
        assertRefused(
                "invalid_input",
                "a batch",
                () -> set(hourly().task(command().batch("b").build())));
        assertRefused(
                "invalid_input",
                "parents",
                () -> set(hourly().task(command().after(1).build())));
        assertRefused(
                "invalid_input",
                "a start time",
                () -> set(hourly().task(command().notBefore(START).build())));
        assertRefused(
                "invalid_input",
                "limit is 1024",
                () -> set(hourly().task(command().key("k".repeat(1_020)).build())));
        assertRefused(
                "invalid_input",
                "also set command",
                () -> set(hourly().file(Path.of("p.yaml")).task(command().build())));
        assertRefused("no_schedule", "'s'", () -> board.schedules().fire("s"));
        assertEquals(List.of(), board.schedules().list());
    }
}
