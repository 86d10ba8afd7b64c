package io.kanban.dispatch.internal.attempt;

import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.Pause;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.AttemptEnd.Kind;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.workspace.MergeCheckout;
import io.kanban.internal.workspace.MergeCheckout.Candidate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs or adopts a merge: merges the approved commit with the target's tip, checks the result, and moves the target. Only
 * the last step changes anything outside the merge's own checkout, so after an interruption the merge starts again, once
 * it has found out whether that step happened.
 */
final class MergeAttempt {
    private static final int TRIES = 3;
    private static final long PAUSE_BETWEEN_TRIES_MILLIS = 1_000;
    private static final int MOST_CONFLICTS_NAMED = 100;

    /** An exit code above this one means a signal. */
    private static final int HIGHEST_OWN_CODE = 128;

    private final BoardInternals board;
    private final CommandStarter starter;
    private final Attempt attempt;
    private final AttemptControl control;
    private final CommandRunner commands;

    /** Ends the merge early. */
    private static final class Ended extends Exception {
        private static final long serialVersionUID = 1L;

        private final transient AttemptEnd end;

        Ended(AttemptEnd end) {
            super(null, null, false, false);
            this.end = end;
        }
    }

    MergeAttempt(
            BoardInternals board,
            CommandStarter starter,
            Attempt attempt,
            AttemptControl control,
            CommandRunner commands) {
        this.board = board;
        this.starter = starter;
        this.attempt = attempt;
        this.control = control;
        this.commands = commands;
    }

    AttemptEnd start() throws InterruptedException {
        return run(null);
    }

    /** It lets the command that is running end first. If that is the check, its verdict counts. */
    AttemptEnd adopt(RunFile.@Nullable Contents found) throws InterruptedException {
        commands.limit.start(MonotonicClock.now());
        if (found == null) {
            commands.terminator.clear();
            return run(null);
        }
        CommandEnd seen = commands.cleared(commands.watcher.adopt(found, starter.keepers()::isKeeper));
        return run(found.verification() != null && commands.ends.ofWork(seen).kind() == Kind.EXITED ? seen : null);
    }

    private AttemptEnd run(@Nullable CommandEnd adoptedCheck) throws InterruptedException {
        MergeRow merge = commands.run
                .ask(() -> board.reviewBackend().mergeRow(attempt.task().id()), Optional.<MergeRow>empty())
                .orElse(null);
        if (merge == null) {
            return end(Kind.MERGE_UNFINISHED, "its approval is gone");
        }
        try {
            // Clearing up must go on after a cancel or a timeout, so it has a pause that those do not break.
            MergeCheckout clearUp = checkout(merge, control::pause);
            AttemptEnd end = withRetries(merge, clearUp, adoptedCheck);
            removeCheckout(clearUp);
            return end;
        } catch (IOException hostsFault) {
            return end(Kind.NEVER_STARTED, ProblemLog.describe(hostsFault));
        }
    }

    private AttemptEnd withRetries(MergeRow merge, MergeCheckout clearUp, @Nullable CommandEnd adoptedCheck)
            throws IOException, InterruptedException {
        for (int tries = 1; ; tries++) {
            try {
                Optional<Candidate> landed = clearUp.settleLanding();
                return landed.isPresent()
                        ? merged(merge, landed.get())
                        : merge(
                                merge,
                                checkout(merge, commands::pauseUnlessStopped),
                                clearUp,
                                tries == 1 ? adoptedCheck : null);
            } catch (Ended early) {
                return early.end;
            } catch (CannotStart failed) {
                if (failed.isPermanent() || tries == TRIES) {
                    return blocked(merge, String.valueOf(failed.getMessage()));
                }
                control.pause(PAUSE_BETWEEN_TRIES_MILLIS);
            } catch (IllegalStateException stopped) {
                StopCause cause = control.stopCause();
                if (cause == null) {
                    throw stopped;
                }
                commands.terminator.clear();
                return cause == StopCause.TIMEOUT
                        ? blocked(merge, cause.reason())
                        : end(Kind.MERGE_UNFINISHED, cause.reason());
            }
        }
    }

    private AttemptEnd merge(
            MergeRow merge, MergeCheckout checkout, MergeCheckout clearUp, @Nullable CommandEnd adoptedCheck)
            throws CannotStart, IOException, InterruptedException, Ended {
        Candidate candidate = adoptedCheck != null && Files.isDirectory(checkout.directory())
                ? checkout.recordedCandidate().orElse(null)
                : null;
        if (adoptedCheck != null && candidate != null) {
            requirePassed(merge, "the check", AttemptEnds.VERIFYING, adoptedCheck);
            return land(merge, checkout, clearUp, candidate);
        }
        String onto = checkout.tip();
        candidate = checkout.isAlreadyIn(onto) ? new Candidate(onto, onto) : build(merge, checkout, onto);
        if (candidate.result().equals(onto)) {
            commands.log.note(merge.target() + " already has all of this work");
            return merged(merge, candidate);
        }
        Optional<String> verify = attempt.task().verify();
        if (verify.isPresent()) {
            commands.log.note(AttemptEnds.VERIFYING);
            List<String> argv = List.of("/bin/sh", "-c", verify.get());
            requirePassed(
                    merge,
                    "the check",
                    AttemptEnds.VERIFYING,
                    execute(merge, checkout, argv, commands.file::beginVerification));
        }
        return land(merge, checkout, clearUp, candidate);
    }

    /** Makes the merge commit in a checkout that is set up as a worker's is. */
    private Candidate build(MergeRow merge, MergeCheckout checkout, String onto)
            throws CannotStart, IOException, InterruptedException, Ended {
        String merging = "merging " + merge.approved() + " into " + merge.target() + " at " + onto;
        commands.log.note(merging);
        checkout.create(onto);
        int code = ownExitCode(merge, execute(merge, checkout, checkout.mergeCommand(), commands::beginFile));
        if (code != 0) {
            List<String> conflicts = checkout.conflicts();
            throw new Ended(
                    conflicts.isEmpty()
                            ? blocked(merge, commands.ends.outputAfter(merging))
                            : conflicting(merge, conflicts));
        }
        checkout.furnish();
        Optional<List<String>> setup = checkout.setupCommand();
        if (setup.isPresent()) {
            requirePassed(
                    merge, "the set-up", "setting up", execute(merge, checkout, setup.get(), commands::beginFile));
        }
        commands.log.note("committing");
        CommandEnd commit = execute(merge, checkout, checkout.commitCommand(), commands::beginFile);
        ownExitCode(merge, commit);
        requirePassed(merge, "the commit, with the repository's hooks,", "committing", commit);
        return checkout.recordCandidate(onto);
    }

    private AttemptEnd land(MergeRow merge, MergeCheckout checkout, MergeCheckout clearUp, Candidate candidate)
            throws CannotStart, IOException, InterruptedException, Ended {
        if (commands.run.current().filter(now -> now.run().outcome().isEmpty()).isEmpty()) {
            return end(Kind.MERGE_UNFINISHED, "it was stopped");
        }
        String moving = "moving " + merge.target() + " to " + candidate.result();
        List<String> argv = checkout.landCommand(candidate);
        commands.log.note(moving);
        Integer code = execute(merge, checkout, argv, commands::beginFile).exitCode();
        if (clearUp.settleLanding().isPresent()) {
            return merged(merge, candidate);
        }
        Optional<String> obstacle = code == null ? Optional.empty() : clearUp.obstacle(candidate, code);
        if (obstacle.isPresent()) {
            return blocked(merge, (obstacle.get() + ".\n" + commands.ends.outputAfter(moving)).strip());
        }
        boolean overtaken = !clearUp.tip().equals(candidate.onto());
        return end(
                Kind.MERGE_UNFINISHED,
                overtaken ? merge.target() + " moved meanwhile, so the merge runs again" : "it was interrupted");
    }

    private CommandEnd execute(
            MergeRow merge, MergeCheckout checkout, List<String> argv, CommandStarter.KeeperRecorder recorder)
            throws Ended, InterruptedException {
        try {
            return commands.cleared(commands.execute(
                    pause -> new CommandStarter.Launch(checkout.directory(), List.of()), argv, recorder));
        } catch (CommandRunner.NotExecuted refusal) {
            throw new Ended(withoutExit(merge, refusal.end));
        }
    }

    /** The exit code of a step that ran to its end. A git that was killed says nothing about the work. */
    private int ownExitCode(MergeRow merge, CommandEnd seen) throws Ended {
        AttemptEnd end = commands.ends.ofWork(seen);
        Integer code = seen.exitCode();
        if (end.kind() != Kind.EXITED || code == null || code > HIGHEST_OWN_CODE) {
            throw new Ended(withoutExit(merge, end));
        }
        return code;
    }

    /** Sends the task back if a step that depends on its work failed or ran out of time. */
    private void requirePassed(MergeRow merge, String step, String note, CommandEnd seen) throws Ended {
        AttemptEnd end = commands.ends.ofWork(seen);
        Integer code = seen.exitCode();
        String failure;
        if (end.kind() == Kind.TIMED_OUT) {
            failure = end.detail() + "\n" + commands.ends.outputAfter(note);
        } else if (end.kind() != Kind.EXITED || code == null) {
            throw new Ended(withoutExit(merge, end));
        } else if (code == 0) {
            return;
        } else {
            failure = commands.ends.failure(code, note);
        }
        throw new Ended(end(
                Kind.MERGE_SENT_BACK,
                "merged with " + merge.target() + ", " + step + " failed: " + failure.strip() + "\n\nRun `git merge "
                        + merge.target() + "` in the worktree, mend what fails, and commit."));
    }

    private AttemptEnd conflicting(MergeRow merge, List<String> files) {
        String named = files.stream().limit(MOST_CONFLICTS_NAMED).collect(Collectors.joining("\n"));
        String more =
                files.size() > MOST_CONFLICTS_NAMED ? "\nand " + (files.size() - MOST_CONFLICTS_NAMED) + " more" : "";
        return end(
                Kind.MERGE_SENT_BACK,
                "the work conflicts with " + merge.target() + " in:\n" + named + more + "\n\nRun `git merge "
                        + merge.target() + "` in the worktree, resolve the conflicts, and commit.");
    }

    /** A merge never uses an attempt: it either runs again, or waits for a person. */
    private AttemptEnd withoutExit(MergeRow merge, AttemptEnd end) {
        String detail = Objects.requireNonNullElse(end.detail(), "it was interrupted");
        return switch (end.kind()) {
            case NEVER_STARTED -> end;
            case TIMED_OUT, SPAWN_FAILED, UNRUNNABLE -> blocked(merge, detail);
            default -> end(Kind.MERGE_UNFINISHED, detail);
        };
    }

    private AttemptEnd merged(MergeRow merge, Candidate landed) throws InterruptedException {
        commands.run.tell(() -> board.reviewBackend().recordLanding(merge, landed.onto(), landed.result()));
        commands.log.note("merged into " + merge.target() + " as " + landed.result());
        return end(Kind.MERGED, null);
    }

    private AttemptEnd blocked(MergeRow merge, String reason) {
        return end(Kind.MERGE_BLOCKED, "cannot merge into " + merge.target() + ": " + reason);
    }

    private AttemptEnd end(Kind kind, @Nullable String detail) {
        if (kind == Kind.MERGE_UNFINISHED || kind == Kind.MERGE_BLOCKED) {
            commands.log.note(String.valueOf(detail).lines().findFirst().orElse(""));
        }
        return commands.ends.of(kind, detail);
    }

    /** A checkout that cannot be removed changes no outcome. The next merge of this task, or gc, tries again. */
    private void removeCheckout(MergeCheckout checkout) throws InterruptedException {
        try {
            checkout.remove();
        } catch (CannotStart | IOException failed) {
            commands.log.note("cannot remove " + checkout.directory() + ": " + failed.getMessage());
        }
    }

    private MergeCheckout checkout(MergeRow merge, Pause pause) throws IOException {
        return new MergeCheckout(
                board.boardLocation(),
                attempt.task(),
                merge,
                Path.of(attempt.directory()),
                starter.gitEnvironment(attempt),
                pause);
    }
}
