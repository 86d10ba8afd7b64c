package io.kanban.dispatch.internal.attempt;

import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.AttemptEnd.Kind;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Translates how a step of a merge ended into an {@link AttemptEnd}, in words for the worker or for a person. */
record MergeEnds(AttemptEnds ends, String target) {
    private static final int MOST_CONFLICTS_NAMED = 100;

    /** An exit code above this one means a signal. */
    private static final int HIGHEST_OWN_CODE = 128;

    /** Ends the merge early. */
    static final class Ended extends Exception {
        private static final long serialVersionUID = 1L;

        final transient AttemptEnd end;

        Ended(AttemptEnd end) {
            super(null, null, false, false);
            this.end = end;
        }
    }

    /** The exit code of a step that ran to its end. A git that was killed says nothing about the work. */
    int ownExitCode(CommandEnd seen) throws Ended {
        AttemptEnd end = ends.ofWork(seen);
        Integer code = seen.exitCode();
        if (end.kind() != Kind.EXITED || code == null || code > HIGHEST_OWN_CODE) {
            throw new Ended(withoutExit(end));
        }
        return code;
    }

    /** Sends the task back if a step that depends on its work failed or ran out of time. */
    void requirePassed(String step, String note, CommandEnd seen) throws Ended {
        AttemptEnd end = ends.ofWork(seen);
        Integer code = seen.exitCode();
        String failure;
        if (end.kind() == Kind.TIMED_OUT) {
            failure = end.detail() + "\n" + ends.outputAfter(note);
        } else if (end.kind() != Kind.EXITED || code == null) {
            throw new Ended(withoutExit(end));
        } else if (code == 0) {
            return;
        } else {
            failure = ends.failure(code, note);
        }
        throw new Ended(end(
                Kind.MERGE_SENT_BACK,
                "merged with " + target + ", " + step + " failed: " + failure.strip() + "\n\nRun `git merge " + target
                        + "` in the worktree, mend what fails, and commit."));
    }

    AttemptEnd conflicting(List<String> files) {
        String named = files.stream().limit(MOST_CONFLICTS_NAMED).collect(Collectors.joining("\n"));
        String more =
                files.size() > MOST_CONFLICTS_NAMED ? "\nand " + (files.size() - MOST_CONFLICTS_NAMED) + " more" : "";
        return end(
                Kind.MERGE_SENT_BACK,
                "the work conflicts with " + target + " in:\n" + named + more + "\n\nRun `git merge " + target
                        + "` in the worktree, resolve the conflicts, and commit.");
    }

    /** A merge never uses an attempt: it either runs again, or waits for a person. */
    AttemptEnd withoutExit(AttemptEnd end) {
        String detail = Objects.requireNonNullElse(end.detail(), "it was interrupted");
        return switch (end.kind()) {
            case NEVER_STARTED -> end;
            case TIMED_OUT, SPAWN_FAILED, UNRUNNABLE -> blocked(detail);
            default -> end(Kind.MERGE_UNFINISHED, detail);
        };
    }

    AttemptEnd blocked(String reason) {
        return end(
                Kind.MERGE_BLOCKED, "cannot merge into " + target + ": " + reason + (reason.endsWith(".") ? "" : "."));
    }

    AttemptEnd end(Kind kind, @Nullable String detail) {
        if (kind == Kind.MERGE_UNFINISHED || kind == Kind.MERGE_BLOCKED) {
            ends.log().note(String.valueOf(detail).lines().findFirst().orElse(""));
        }
        return ends.of(kind, detail);
    }
}
