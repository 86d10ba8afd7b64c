package io.kanban.dispatch.internal.attempt;

import io.kanban.KanbanException;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.AttemptEnd.Kind;
import io.kanban.internal.text.Durations;
import io.kanban.internal.workspace.GitScript;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Translates how a command ended into an {@link AttemptEnd} for the board, which decides what happens to the task. */
record AttemptEnds(Attempt attempt, AttemptLog log) {
    /** The log's note before a verification's output. */
    static final String VERIFYING = GitScript.VERIFYING;

    private static final int DETAIL_BYTES = 4 << 10;

    AttemptEnd of(Kind kind, @Nullable String detail) {
        return AttemptEnd.of(attempt.run().id(), kind, detail);
    }

    AttemptEnd ofWork(CommandEnd seen) {
        if (seen.stop() != null) {
            return stopped(seen.stop());
        } else if (seen.endedByShutdown()) {
            return of(Kind.INTERRUPTED, "the machine or container was shut down");
        } else if (seen.neverStarted()) {
            return of(Kind.NEVER_STARTED, "its keeper ended before starting it");
        } else if (seen.wasNotExecuted()) {
            return of(Kind.SPAWN_FAILED, ("cannot execute the command\n" + log.tail(DETAIL_BYTES)).strip());
        }
        Integer code = seen.exitCode();
        return code != null
                ? of(Kind.EXITED, explain(code))
                : of(Kind.CRASHED, "the worker is gone and left no exit code");
    }

    AttemptEnd ofVerification(CommandEnd seen) {
        AttemptEnd end = ofWork(seen);
        Integer code = seen.exitCode();
        if (end.kind() != Kind.EXITED || code == null) {
            return afterWork(end);
        } else if (code == 0) {
            return of(Kind.VERIFIED, null);
        }
        boolean commitFailed = attempt.task().commit() && logEndsWith(GitScript.COMMIT_FAILED);
        return commitFailed
                ? of(Kind.COMMIT_FAILED, failure(code, GitScript.COMMITTING))
                : of(Kind.VERIFICATION_FAILED, failure(code, VERIFYING));
    }

    /** An exit code, and the end of what was logged after this note. */
    String failure(int code, String note) {
        return (ExitCodes.explain(code).orElse("exit code " + code) + "\n" + outputAfter(note)).strip();
    }

    String outputAfter(String note) {
        String tail = log.tail(DETAIL_BYTES);
        String line = AttemptLog.line(note);
        return (tail.contains(line) ? tail.substring(tail.lastIndexOf(line) + line.length()) : tail).stripTrailing();
    }

    private @Nullable String explain(int code) {
        return code != 0 && attempt.task().setup().isPresent() && logEndsWith(GitScript.SETUP_FAILED)
                ? GitScript.SETUP_FAILED + "\n"
                        + log.tail(DETAIL_BYTES)
                                .replace(AttemptLog.line(GitScript.SETUP_FAILED), "")
                                .strip()
                : ExitCodes.explain(code).orElse(null);
    }

    private boolean logEndsWith(String note) {
        return log.tail(AttemptLog.line(note).length()).equals(AttemptLog.line(note));
    }

    /**
     * A verification that never started counts as an interruption: the worker did run, so the task cannot be released.
     */
    AttemptEnd afterWork(AttemptEnd end) {
        return end.kind() == Kind.NEVER_STARTED ? of(Kind.INTERRUPTED, "not verified: " + end.detail()) : end;
    }

    /** The end of an attempt whose command failed before it could be given to a keeper. */
    AttemptEnd ofRefusal(Exception failure, @Nullable StopCause stop) {
        if (stop != null) {
            return stop == StopCause.TIMEOUT ? stopped(stop) : of(Kind.NEVER_STARTED, stop.reason());
        } else if (failure instanceof IOException || failure instanceof KanbanException) {
            // The host or the board is at fault, not the task.
            return of(Kind.NEVER_STARTED, ProblemLog.describe(failure));
        }
        boolean permanent = failure instanceof CannotStart cause && cause.isPermanent();
        String reason =
                failure instanceof CannotStart ? String.valueOf(failure.getMessage()) : ProblemLog.describe(failure);
        log.note(reason);
        return of(permanent ? Kind.UNRUNNABLE : Kind.SPAWN_FAILED, reason);
    }

    private AttemptEnd stopped(StopCause cause) {
        String limit = attempt.task().timeout().map(Durations::format).orElse("its time");
        return cause == StopCause.TIMEOUT
                ? of(Kind.TIMED_OUT, "timed out after " + limit)
                : of(Kind.INTERRUPTED, cause.reason());
    }
}
