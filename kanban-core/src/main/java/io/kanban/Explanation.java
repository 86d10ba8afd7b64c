package io.kanban;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Why a task has its current status, and what it is waiting for. */
public interface Explanation {
    /** The task. */
    Task task();

    /**
     * A stable name for the reason: a status, or {@code parents}, {@code start_time}, {@code backoff}, {@code subtasks}, {@code signal}, {@code delay},
     * {@code lane_paused}, {@code lane_full}, {@code lane_cooling}, {@code resource_full}, {@code processes_remain},
     * {@code other_host}, {@code no_dispatcher}, {@code awaiting_dispatcher}, {@code awaiting_claim},
     * {@code no_command}, {@code lease_lapsed}, {@code process_died} or {@code verifying}. Later releases add reasons.
     */
    String reason();

    /** The reason, for people. */
    String message();

    /** The tasks that hold it up. Where there are more than 100 subtasks among them, it may list only the first. */
    List<Long> waitingFor();

    /** When the wait will end by itself, if that is known. */
    Optional<Instant> until();

    /** The latest progress of a task that is not done. */
    Optional<Progress> progress();
}
