package io.kanban.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of the runs table, whose columns the schema describes. Use it only in the transaction that read it. */
public final class RunRow {
    public long id;
    public long taskId;
    public int number;
    public boolean holding;
    public @Nullable String outcome;
    public boolean dispatched;
    public boolean prefetched;
    public boolean reported;
    public boolean overruled;
    public long startedAt;
    public @Nullable Long endedAt;
    public long leaseMillis;
    public long leaseExpiresAt;
    public @Nullable Long deadline;
    public @Nullable Integer exitCode;
    public @Nullable Long pid;
    public String token = "";
    public String lane = "";
    public List<String> resources = List.of();
    public String worker = "";
    public String host = "";
    public String hostId = "";

    /** The dispatcher's process or the library worker's id; null for a claim by hand. */
    public @Nullable String claimer;

    /** Whether the row was read in the form that {@code RunColumns} gives a run whose handler lingers. */
    public boolean storedAsLingering;

    /** What {@link #holding} was when the row was last read or written. */
    public boolean storedAsHolding;

    public @Nullable String process;
    public @Nullable String error;

    public boolean isOpen() {
        return outcome == null;
    }

    /**
     * Whether a dispatcher or a library worker watches the work. If so, that enforces the timeout and reports the end.
     */
    public boolean isSupervised() {
        return dispatched || claimer != null;
    }

    /**
     * Whether the run has its outcome, but still holds the task because a library worker's handler has not returned.
     */
    public boolean handlerLingers() {
        return holding && !dispatched && !isOpen();
    }

    /** Starts the lease afresh. The timeout caps it, unless the run's supervisor enforces that itself. */
    public void renew(long now) {
        leaseExpiresAt = now + leaseMillis;
        if (deadline != null && !isSupervised()) {
            leaseExpiresAt = Math.min(leaseExpiresAt, deadline);
        }
    }
}
