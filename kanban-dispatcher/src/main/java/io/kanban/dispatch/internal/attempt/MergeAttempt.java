package io.kanban.dispatch.internal.attempt;

import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.dispatch.internal.attempt.MergeEnds.Ended;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.Pause;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.AttemptEnd.Kind;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.workspace.GitScript;
import io.kanban.internal.workspace.MergeCheckout;
import io.kanban.internal.workspace.MergeCheckout.Candidate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs or adopts a merge: merges the approved commit with the target's tip, checks the result, and moves the target. Only
 * the last step changes anything outside the merge's own checkout, so after an interruption the merge starts again, once
 * it has found out whether that step happened.
 */
final class MergeAttempt {
    private static final int TRIES = 3;
    private static final long PAUSE_BETWEEN_TRIES_MILLIS = 1_000;
    private final BoardInternals board;
    private final CommandStarter starter;
    private final Attempt attempt;
    private final AttemptControl control;
    private final CommandRunner commands;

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
            return commands.ends.of(Kind.MERGE_UNFINISHED, "its approval is gone");
        }
        try {
            // Clearing up must go on after a cancel or a timeout, so it has a pause that those do not break.
            MergeCheckout clearUp = checkout(merge, control::pause);
            AttemptEnd end = withRetries(merge, clearUp, adoptedCheck);
            removeCheckout(clearUp);
            return end;
        } catch (IOException hostsFault) {
            return ends(merge).end(Kind.NEVER_STARTED, ProblemLog.describe(hostsFault));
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
                    return ends(merge).blocked(String.valueOf(failed.getMessage()));
                }
                control.pause(PAUSE_BETWEEN_TRIES_MILLIS);
            } catch (IllegalStateException stopped) {
                StopCause cause = control.stopCause();
                if (cause == null) {
                    throw stopped;
                }
                commands.terminator.clear();
                return cause == StopCause.TIMEOUT
                        ? ends(merge).blocked(cause.reason())
                        : ends(merge).end(Kind.MERGE_UNFINISHED, cause.reason());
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
            ends(merge).requirePassed("the check", AttemptEnds.VERIFYING, adoptedCheck);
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
            ends(merge)
                    .requirePassed(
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
        int code = ends(merge).ownExitCode(execute(merge, checkout, checkout.mergeCommand(), commands::beginFile));
        if (code != 0) {
            List<String> conflicts = checkout.conflicts();
            throw new Ended(
                    conflicts.isEmpty()
                            ? ends(merge).blocked(commands.ends.outputAfter(merging))
                            : ends(merge).conflicting(conflicts));
        }
        checkout.furnish();
        Optional<List<String>> setup = checkout.setupCommand();
        if (setup.isPresent()) {
            ends(merge)
                    .requirePassed(
                            "the set-up", "setting up", execute(merge, checkout, setup.get(), commands::beginFile));
        }
        commands.log.note(GitScript.COMMITTING);
        CommandEnd commit = execute(merge, checkout, checkout.commitCommand(), commands::beginFile);
        ends(merge).ownExitCode(commit);
        ends(merge).requirePassed("the commit, with the repository's hooks,", GitScript.COMMITTING, commit);
        return checkout.recordCandidate(onto);
    }

    private AttemptEnd land(MergeRow merge, MergeCheckout checkout, MergeCheckout clearUp, Candidate candidate)
            throws CannotStart, IOException, InterruptedException, Ended {
        if (commands.run.current().filter(now -> now.run().outcome().isEmpty()).isEmpty()) {
            return ends(merge).end(Kind.MERGE_UNFINISHED, "it was stopped");
        }
        requireBaseApproved();
        String moving = "moving " + merge.target() + " to " + candidate.result();
        List<String> argv = checkout.landCommand(candidate);
        commands.log.note(moving);
        Integer code = execute(merge, checkout, argv, commands::beginFile).exitCode();
        if (clearUp.settleLanding().isPresent()) {
            return merged(merge, candidate);
        }
        Optional<String> obstacle = code == null ? Optional.empty() : clearUp.obstacle(candidate, code);
        if (obstacle.isPresent()) {
            return ends(merge).blocked((obstacle.get() + ".\n" + commands.ends.outputAfter(moving)).strip());
        }
        boolean overtaken = !clearUp.tip().equals(candidate.onto());
        return ends(merge)
                .end(
                        Kind.MERGE_UNFINISHED,
                        overtaken
                                ? merge.target() + " moved meanwhile, so the merge runs again"
                                : "it was interrupted");
    }

    /** The branch carries the commits of the task that it started from, whose approval may have ended since. */
    private void requireBaseApproved() throws CannotStart, InterruptedException {
        String kind = attempt.task().workspace().orElse("");
        if (!kind.startsWith(Definition.TASK_WORKTREE)) {
            return;
        }
        String base = kind.substring(Definition.TASK_WORKTREE.length());
        if (!commands.run.ask(() -> isApproved(base), false)) {
            throw CannotStart.ever("it would bring along the commits of task " + base
                    + ", which is no longer approved. Approve that task first");
        }
    }

    /** The merge is read before the status, so a task whose merge ends in between is seen to be done. */
    private boolean isApproved(String reference) {
        return board.tasks()
                .find(reference)
                .map(Task::id)
                .map(id -> board.reviewBackend()
                                .mergeRow(id)
                                .filter(MergeRow::isQueued)
                                .isPresent()
                        || board.tasks().get(id).status() == TaskStatus.DONE)
                .orElse(true);
    }

    private CommandEnd execute(
            MergeRow merge, MergeCheckout checkout, List<String> argv, CommandStarter.KeeperRecorder recorder)
            throws Ended, InterruptedException {
        try {
            return commands.cleared(
                    commands.execute(pause -> new Launch(checkout.directory(), List.of()), argv, recorder));
        } catch (CommandRunner.NotExecuted refusal) {
            throw new Ended(ends(merge).withoutExit(refusal.end));
        }
    }

    private AttemptEnd merged(MergeRow merge, Candidate landed) throws InterruptedException {
        commands.run.tell(() -> board.reviewBackend().recordLanding(merge, landed.onto(), landed.result()));
        commands.log.note("merged into " + merge.target() + " as " + landed.result());
        return ends(merge).end(Kind.MERGED, null);
    }

    /** A checkout that cannot be removed changes no outcome. The next merge of this task, or gc, tries again. */
    private void removeCheckout(MergeCheckout checkout) throws InterruptedException {
        try {
            checkout.remove();
        } catch (CannotStart | IOException failed) {
            commands.log.note("cannot remove " + checkout.directory() + ": " + failed.getMessage());
        }
    }

    private MergeEnds ends(MergeRow merge) {
        return new MergeEnds(commands.ends, merge.target());
    }

    private MergeCheckout checkout(MergeRow merge, Pause pause) throws IOException {
        return new MergeCheckout(
                board.boardLocation(),
                attempt.task(),
                merge,
                Path.of(attempt.directory()),
                starter.workspaces().gitEnvironment(attempt),
                pause);
    }
}
