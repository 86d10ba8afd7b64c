package io.kanban.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stored run. It belongs to one transaction; the columns are described in the schema. */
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
    public @Nullable String claimer;
    public @Nullable String process;
    public @Nullable String error;

    public boolean isOpen() {
        return outcome == null;
    }

    /** Starts the lease afresh. The timeout caps it, except under a dispatcher, which enforces that itself. */
    public void renew(long now) {
        leaseExpiresAt = now + leaseMillis;
        if (deadline != null && !dispatched) {
            leaseExpiresAt = Math.min(leaseExpiresAt, deadline);
        }
    }
}
