package io.kanban.contract;

import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.Event;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.Schedule;
import io.kanban.TaskQuery;
import io.kanban.internal.spi.BoardInternals;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What the tests of schedules share. The clock starts at {@link #START}, and the schedule is named {@code s}. */
abstract class ScheduleContractBase extends BoardContract {
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    static final NewTask JOB = NewTask.titled("job").build();

    static NewSchedule.Builder hourly() {
        return NewSchedule.cron("0 * * * *").zone(ZoneId.of("UTC")).task(JOB);
    }

    static Instant hour(int hour) {
        return START.plus(Duration.ofHours(hour));
    }

    /** The batches of the firings at these hours after the start. */
    static List<String> at(int... hours) {
        return IntStream.of(hours).mapToObj(hour -> "s@" + hour(hour)).toList();
    }

    Schedule set(NewSchedule.Builder definition) {
        return board.schedules().set("s", definition.build());
    }

    Optional<Instant> tick() {
        return BoardInternals.of(board).ticker().tick();
    }

    void tickAt(Instant time) {
        clock.advance(Duration.between(clock.instant(), time));
        tick();
    }

    /** The batch of each task, in the order of creation. */
    List<String> batches() {
        return tasks.list(TaskQuery.builder().includeArchived(true).build())
                .flatMap(task -> task.batch().stream())
                .toList();
    }

    /** Completes what can be claimed now, and returns its batches. */
    List<String> work() {
        List<Claim> claimed = claims.claimMany(ClaimRequest.any(), 10_000);
        claimed.forEach(claim -> claims.complete(claim.ref(), null));
        return claimed.stream().map(claim -> claim.task().batch().orElseThrow()).toList();
    }

    /** Ticks and works until nothing is left, and returns what could be claimed in each round. */
    List<List<String>> rounds() {
        List<List<String>> rounds = new ArrayList<>();
        tick();
        for (List<String> round = work(); !round.isEmpty(); round = work()) {
            rounds.add(round);
            tick();
        }
        return rounds;
    }

    static List<List<String>> oneByOne(List<String> batches) {
        return batches.stream().map(List::of).toList();
    }

    /** Each skip's reason, count and last instant. */
    List<String> skips() {
        return board.events()
                .since(0)
                .filter(event -> event.kind().equals("schedule-skipped"))
                .map(Event::data)
                .map(data -> data.get("reason") + " " + data.get("count") + " " + data.get("scheduled_at"))
                .toList();
    }
}
