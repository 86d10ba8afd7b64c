package io.kanban.internal.cron;

import io.kanban.InvalidInputException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A cron expression in a time zone, with Vixie cron's rules for a change of the clocks. An expression whose minute or
 * hour starts with a star fires whenever the clocks show a match. Any other fires once at the end of a gap for the
 * matches that the gap skips, and not in the second pass of an hour that is repeated.
 */
public final class Cron implements Timing {
    /** The rarest date that can be named is the 29th of February on one weekday, which can take 40 years to return. */
    private static final Duration HORIZON = Duration.ofDays(41 * 366);

    private static final Instant ANY_PRESENT_DAY = Instant.parse("2030-01-01T00:00:00Z");

    private final CronExpression expression;
    private final ZoneRules rules;

    public Cron(String expression, ZoneId zone) {
        this.expression = new CronExpression(expression);
        rules = zone.getRules();
    }

    /** For an expression that a user has just given. It also refuses one that never fires. */
    public static Cron checked(String expression, ZoneId zone) {
        Cron cron = new Cron(expression, zone);
        if (cron.next(ANY_PRESENT_DAY).isEmpty()) {
            throw new InvalidInputException(
                    "invalid_input",
                    "cron: '" + expression.strip() + "' never fires in " + zone.getId(),
                    "Check that the month has that day. The order is minute, hour, day, month, weekday.");
        }
        return cron;
    }

    /** Searches one stretch of constant offset after another, since within each the wall clock only goes forward. */
    @Override
    public Optional<Instant> next(Instant after) {
        Instant horizon = after.plus(HORIZON);
        Instant start = Instant.ofEpochSecond(after.getEpochSecond() + 1);
        while (start.isBefore(horizon)) {
            ZoneOffsetTransition following = rules.nextTransition(start);
            Instant end = following == null ? horizon : following.getInstant();
            Optional<Instant> found = first(start, end, rules.previousTransition(start.plusSeconds(1)));
            if (found.isPresent()) {
                return found.filter(time -> !time.isAfter(END));
            }
            start = end;
        }
        return Optional.empty();
    }

    /** @param change the last change of the clocks, at or before {@code start} */
    private Optional<Instant> first(Instant start, Instant end, @Nullable ZoneOffsetTransition change) {
        ZoneOffset offset = rules.getOffset(start);
        LocalDateTime from = LocalDateTime.ofInstant(start, offset);
        if (change != null && expression.isFixedTime()) {
            LocalDateTime reached = change.getDateTimeBefore();
            if (change.isGap()
                    && change.getInstant().equals(start)
                    && expression.first(reached, from).isPresent()) {
                return Optional.of(start);
            }
            from = from.isBefore(reached) ? reached : from;
        }
        return expression.first(from, LocalDateTime.ofInstant(end, offset)).map(time -> time.toInstant(offset));
    }
}
