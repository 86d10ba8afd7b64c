package io.kanban;

import java.time.Instant;

/** The right to work on a task and report its outcome. */
public interface Claim {
    /** The task, as claimed. */
    Task task();

    /** The run that the claim opened. */
    Run run();

    /**
     * The secret that proves the claim. It stays valid until the run gets an outcome, even after the lease has lapsed.
     */
    String token();

    /** When others may take the task, unless a heartbeat comes first. */
    Instant leaseExpiresAt();

    /** What the reporting methods of {@link Claims} take. */
    ClaimRef ref();
}
