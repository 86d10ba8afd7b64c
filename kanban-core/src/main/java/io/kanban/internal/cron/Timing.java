package io.kanban.internal.cron;

import io.kanban.NewSchedule;
import io.kanban.internal.text.Checks;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The instants at which a schedule fires. Each is a whole second, and none lies after the year 9999. */
public interface Timing {
    Instant END = Instant.parse("9999-12-31T23:59:59Z");

    /** The most instants that are listed or counted one by one. */
    int MOST = 100_000;

    static Timing of(NewSchedule schedule) {
        return schedule.expression()
                .<Timing>map(expression -> new Cron(expression, schedule.zone()))
                .orElseGet(() -> Interval.of(schedule.period().orElseThrow()));
    }

    /** The first instant that is later than this one. */
    Optional<Instant> next(Instant after);

    /** The instants that are later than {@code after} and no later than {@code until}, computed as they are read. */
    default Stream<Instant> between(Instant after, Instant until) {
        return Stream.iterate(
                        next(after),
                        time -> time.isPresent() && !time.get().isAfter(until),
                        time -> time.flatMap(this::next))
                .map(Optional::orElseThrow);
    }

    /** The next few instants, for a user who asked for them. */
    default List<Instant> upcoming(Instant after, int count) {
        if (Checks.atLeast("count", count, 1) > MOST) {
            throw Checks.invalid("count is " + count + "; the limit is 100,000");
        }
        return between(Checks.time("after", after), END).limit(count).toList();
    }

    /** How many instants {@link #between} has. It may stop at {@link #MOST}. */
    default long count(Instant after, Instant until) {
        return between(after, until).limit(MOST).count();
    }

    /** The last of {@link #between}. It searches backwards, so years of downtime cost no more than a day. */
    default Optional<Instant> last(Instant after, Instant until) {
        for (long seconds = 1; ; seconds *= 4) {
            Instant from = until.minusSeconds(seconds);
            boolean whole = !from.isAfter(after);
            Optional<Instant> last = between(whole ? after : from, until).reduce((earlier, later) -> later);
            if (whole || last.isPresent()) {
                return last;
            }
        }
    }
}
