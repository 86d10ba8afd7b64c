package io.kanban.internal.cron;

import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a firing shows in its tasks. Its batch is {@code NAME@2030-01-31T02:00:00Z}. A schedule's name has no {@code @},
 * so its batches are one range of the index on batches, in the order of time.
 */
public final class FiringName {
    public static final String AT_VARIABLE = "KANBAN_SCHEDULED_AT";
    public static final String DATE_VARIABLE = "KANBAN_SCHEDULED_DATE";

    /**
     * The start time of a firing that waits for its turn, 9999-01-01T00:00:01Z. The ticker removes it. An edge to the
     * firing before would not do: a retry downstream would follow it, and a cancel would break the chain. Both formats'
     * scripts repeat the number.
     */
    public static final long QUEUED = 253_370_764_801_000L;

    private static final Pattern BATCH = Pattern.compile("([^@]+)@\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ");

    private FiringName() {}

    public static String batch(String schedule, Instant at) {
        return schedule + "@" + Instant.ofEpochSecond(at.getEpochSecond());
    }

    /** The schedule whose firing has this batch, if the name is a firing's. */
    public static Optional<String> scheduleOf(String batch) {
        Matcher parts = BATCH.matcher(batch);
        return parts.matches() ? Optional.of(parts.group(1)) : Optional.empty();
    }

    /** Sorts before every batch of the schedule. */
    public static String lowest(String schedule) {
        return schedule + "@0";
    }

    /** Sorts after every batch of the schedule, because a colon follows the digits in ASCII. */
    public static String highest(String schedule) {
        return schedule + "@:";
    }
}
