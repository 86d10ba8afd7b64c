package io.kanban.internal.spi;

import org.jspecify.annotations.Nullable;

/**
 * What the dispatcher saw of an attempt, once all of its processes are gone. If the run was settled meanwhile, that
 * outcome stands, and only the exit code and the log's tail are recorded.
 *
 * @param exitCode the worker's, if it left one
 * @param detail the cause, or what to add to it, such as the end of a failed verification's output
 * @param token the run's. Ids repeat once a board is restored or replaced, so a dispatcher always gives it
 */
public record AttemptEnd(
        long runId,
        Kind kind,
        @Nullable Integer exitCode,
        @Nullable String detail,
        @Nullable String logTail,
        @Nullable Long pid,
        @Nullable String token,
        @Nullable Written result) {

    /** What the worker wrote to its result file, or else why that cannot be a result. */
    public record Written(@Nullable String text, @Nullable String problem) {
        public static Written refused(String problem) {
            return new Written(null, problem);
        }
    }

    public enum Kind {
        /** The worker left an exit code, and no verification was due. */
        EXITED,
        VERIFIED,
        VERIFICATION_FAILED,
        COMMIT_FAILED,
        /** The approved work is in its target. */
        MERGED,
        /** The work conflicts with its target, or fails its check there. */
        MERGE_SENT_BACK,
        /** A person has to clear the way for the merge. */
        MERGE_BLOCKED,
        /** The merge was interrupted or overtaken, and can simply run again. */
        MERGE_UNFINISHED,
        TIMED_OUT,
        /** The worker is gone and left no exit code. */
        CRASHED,
        /** A planned stop or a reboot. */
        INTERRUPTED,
        /** The command certainly never ran, through no fault of the task. It costs nothing. */
        NEVER_STARTED,
        SPAWN_FAILED,
        /** The program or the directory is missing, so another attempt would not help. */
        UNRUNNABLE
    }

    public static AttemptEnd exited(long runId, int exitCode) {
        return new AttemptEnd(runId, Kind.EXITED, exitCode, null, null, null, null, null);
    }

    public static AttemptEnd of(long runId, Kind kind, @Nullable String detail) {
        return new AttemptEnd(runId, kind, null, detail, null, null, null, null);
    }

    public AttemptEnd withExitCode(@Nullable Integer code) {
        return new AttemptEnd(runId, kind, code, detail, logTail, pid, token, result);
    }

    /** For a board that spans hosts, where others cannot read this host's log. */
    public AttemptEnd withLogTail(String tail) {
        return new AttemptEnd(runId, kind, exitCode, detail, tail, pid, token, result);
    }

    /** For a worker that ended too soon to be given to {@link Supervision#started}. */
    public AttemptEnd withPid(@Nullable Long worker) {
        return new AttemptEnd(runId, kind, exitCode, detail, logTail, worker, token, result);
    }

    public AttemptEnd withResult(Written written) {
        return new AttemptEnd(runId, kind, exitCode, detail, logTail, pid, token, written);
    }

    public AttemptEnd withToken(String runToken) {
        return new AttemptEnd(runId, kind, exitCode, detail, logTail, pid, runToken, result);
    }

    /** Whether this is the end of the run that has this id and this token. */
    public boolean isOf(long id, String runToken) {
        return runId == id && (token == null || token.equals(runToken));
    }

    @Override
    public String toString() {
        return "run " + runId + " " + kind; // The token is a secret.
    }
}
