package io.kanban.internal.engine.admission;

import io.kanban.Rate;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.rules.ClockSteps;
import io.kanban.internal.store.fast.StartTable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says when each rate allows its next start, and counts the starts of one transaction. The caller locks the limiter. */
final class Rates {
    private final ReadContext context;
    private final Map<String, Window> windows = new HashMap<>();
    private long latestCheck = Long.MIN_VALUE;

    private static final class Window {
        final Rate rate;
        int started;
        boolean checked;

        @Nullable
        Long opensAt;

        Window(Rate rate) {
            this.rate = rate;
        }
    }

    Rates(ReadContext context) {
        this.context = context;
    }

    /** When the rate next allows a start, or null if it does now. */
    @Nullable
    Long spentUntil(String limiter, Rate rate) {
        Window window = windows.computeIfAbsent(limiter, name -> new Window(rate));
        if (!window.checked) {
            window.opensAt = look(limiter, window);
            window.checked = true;
        }
        return window.opensAt;
    }

    /** Counts a start, if the limiter has a rate. Call it only for a task whose rates were found to allow it. */
    void take(String limiter) {
        Window window = windows.get(limiter);
        if (window != null) {
            window.started++;
            window.checked = false;
        }
    }

    /** Stores the starts, and returns their time, which is never before that of a check. */
    long record() {
        // Not the transaction's start: it may have waited for a lock since, or for the run before this one to end.
        long now = Math.max(context.transaction.now(), latestCheck);
        int added = 0;
        for (Map.Entry<String, Window> entry : windows.entrySet()) {
            Window window = entry.getValue();
            if (window.started > 0) {
                new StartTable(context.transaction).add(entry.getKey(), window.rate, window.started, now);
                added += window.started;
            }
        }
        if (added > 0) {
            new StartTable(context.transaction).prune(now, added);
        }
        return now;
    }

    private @Nullable Long look(String limiter, Window window) {
        long period = window.rate.period().toMillis();
        int back = window.rate.runs() - 1 - window.started;
        StartTable starts = new StartTable(context.transaction);
        Optional<Long> deciding = back < 0 ? Optional.empty() : starts.beforeNewest(limiter, back);
        // Not the transaction's start: it may have waited for the lock since.
        long now = context.transaction.now();
        latestCheck = Math.max(latestCheck, now);
        if (back < 0) {
            return now + period;
        } else if (deciding.isEmpty() || deciding.get() + period <= now) {
            return null;
        } else if (deciding.get() <= now + ClockSteps.TOLERANCE_MILLIS) {
            return deciding.get() + period;
        } else if (context instanceof WriteContext) {
            starts.pullBack(limiter, window.rate, now);
            return now + period;
        }
        return null; // The clock was set back. A forecast then calls for a claim, which corrects the starts.
    }
}
