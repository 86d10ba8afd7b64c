package io.kanban.dispatch.internal.support;

import io.kanban.KanbanException;
import io.kanban.internal.files.FileErrors;
import java.io.IOException;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Logs a lasting problem at a bounded rate: at once, and then at intervals that double up to an hour. */
public final class ProblemLog {
    private static final long FIRST_INTERVAL = 10_000;
    private static final long LONGEST_INTERVAL = 3_600_000;

    private final Logger log;
    private final LongSupplier clock;
    private volatile @Nullable String problem;
    private long quietUntil = Long.MIN_VALUE;
    private long interval = FIRST_INTERVAL;
    private long suppressed;
    private boolean logged;

    public ProblemLog(Logger log) {
        this(log, MonotonicClock::now);
    }

    ProblemLog(Logger log, LongSupplier clock) {
        this.log = log;
        this.clock = clock;
    }

    /** An error in words that name its cause, with its remedy if it has one. */
    public static String describe(Throwable error) {
        if (error instanceof KanbanException known) {
            return known.getMessage() + known.hint().map(hint -> ". " + hint).orElse("");
        }
        return error instanceof IOException io ? FileErrors.describe(io) : error.toString();
    }

    public synchronized void raise(String text) {
        problem = text;
        long now = clock.getAsLong();
        if (now < quietUntil) {
            suppressed++;
            return;
        }
        log.warn("{}{}", text, suppressed == 0 ? "" : " (" + suppressed + " more errors since the last message)");
        logged = true;
        suppressed = 0;
        quietUntil = now + interval;
        interval = Math.min(LONGEST_INTERVAL, interval * 2);
    }

    /**
     * Ends the problem but not the quiet period, so one that comes and goes is logged no more often than one that
     * stays.
     */
    public synchronized void clear(String recovery) {
        if (logged) {
            log.info("{}", recovery);
            interval = FIRST_INTERVAL;
            quietUntil = Math.min(quietUntil, clock.getAsLong() + FIRST_INTERVAL);
        }
        logged = false;
        problem = null;
    }

    public Optional<String> problem() {
        return Optional.ofNullable(problem);
    }
}
