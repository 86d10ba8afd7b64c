package io.kanban.internal.rules;

import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.spi.AttemptEnd;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides the outcome of an open run from what the dispatcher saw, such as an exit code or a timeout. */
public final class ExitRules {
    public static final long COOL_DOWN_MILLIS = 30_000;

    /** The codes of sysexits.h for "try again later" and "configuration error". */
    private static final int TEMPORARY_FAILURE = 75;

    private static final int PERMANENT_FAILURE = 78;

    private ExitRules() {}

    public static RunEnd ending(AttemptEnd end, TaskRow task, RunRow run, LaneRow lane) {
        String detail = end.detail();
        return switch (end.kind()) {
            case EXITED -> exited(Objects.requireNonNull(end.exitCode()), detail, task, run, lane);
            case VERIFIED -> RunEnd.of(RunOutcome.COMPLETED, null);
            case VERIFICATION_FAILED -> RunEnd.of(RunOutcome.FAILED, joined("verification failed", detail));
            case TIMED_OUT -> RunEnd.of(RunOutcome.TIMED_OUT, Objects.requireNonNullElse(detail, "timed out"));
            case CRASHED -> RunEnd.of(RunOutcome.CRASHED, Objects.requireNonNullElse(detail, "the worker vanished"));
            case INTERRUPTED -> RunEnd.of(RunOutcome.INTERRUPTED, detail);
            case NEVER_STARTED -> RunEnd.of(RunOutcome.RELEASED, Objects.requireNonNullElse(detail, "never started"));
            case SPAWN_FAILED -> RunEnd.of(RunOutcome.SPAWN_FAILED, detail);
            case UNRUNNABLE -> RunEnd.permanent(RunOutcome.SPAWN_FAILED, detail);
            case COMMIT_FAILED -> RunEnd.of(RunOutcome.FAILED, joined("cannot commit the work", detail));
            case MERGED -> RunEnd.of(RunOutcome.MERGED, null);
            case MERGE_SENT_BACK -> RunEnd.of(RunOutcome.SENT_BACK, detail);
            case MERGE_BLOCKED -> RunEnd.of(RunOutcome.BLOCKED, detail);
            case MERGE_UNFINISHED -> RunEnd.of(RunOutcome.RELEASED, detail);
        };
    }

    private static RunEnd exited(int code, @Nullable String detail, TaskRow task, RunRow run, LaneRow lane) {
        if (code == TEMPORARY_FAILURE) {
            return RunEnd.deferred(Duration.ofMillis(RetryPolicy.pause(COOL_DOWN_MILLIS, task.freeReturns, 0)));
        }
        if (code != 0) {
            return new RunEnd(RunOutcome.FAILED, joined("exit code " + code, detail), code == PERMANENT_FAILURE, 0);
        }
        if (lane.mustReport && !run.reported) {
            return RunEnd.of(RunOutcome.FAILED, "exited 0 without reporting, which lane " + lane.name + " requires");
        }
        if (EffectiveSettings.isFinishedByDispatcher(task.definition, lane)) {
            return RunEnd.of(RunOutcome.FAILED, "exited 0, but its verification did not run");
        }
        return RunEnd.of(RunOutcome.COMPLETED, null);
    }

    private static String joined(String cause, @Nullable String detail) {
        return detail == null || detail.isBlank() ? cause : detail.startsWith(cause) ? detail : cause + ": " + detail;
    }
}
