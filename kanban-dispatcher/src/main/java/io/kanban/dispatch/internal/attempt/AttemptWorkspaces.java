package io.kanban.dispatch.internal.attempt;

import io.kanban.Task;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.model.WorktreeState;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.Pause;
import io.kanban.internal.process.ProcessTree;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.workspace.GitScript;
import io.kanban.internal.workspace.Workspaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Prepares the directory of an attempt's commands, and says what must run before each of them. */
final class AttemptWorkspaces {
    private final Workspaces workspaces;
    private final WorkerEnvironment environment;
    private final HostCheck hostCheck;

    /** Throws if no task could start on this host, in which case a failure is not this task's fault. */
    interface HostCheck {
        void run() throws IOException;
    }

    AttemptWorkspaces(Workspaces workspaces, WorkerEnvironment environment, HostCheck hostCheck) {
        this.workspaces = workspaces;
        this.environment = environment;
        this.hostCheck = hostCheck;
    }

    Launch forWork(Attempt attempt, Pause pause) throws CannotStart, IOException, InterruptedException {
        Task task = attempt.task();
        if (task.commit() && !hasWorktree(task)) {
            throw CannotStart.ever("commit needs a worktree: give the task --workspace worktree");
        }
        Path directory = directoryOf(attempt, pause);
        if (hasWorktree(task)) {
            workspaces.refresh(task, gitEnvironment(attempt), pause);
        }
        return new Launch(directory, workspaces.setupPrefix(task));
    }

    Launch forVerification(Attempt attempt, Pause pause) throws CannotStart, IOException, InterruptedException {
        return new Launch(
                directoryOf(attempt, pause),
                attempt.task().commit() ? GitScript.commitPrefix(attempt.task()) : List.of());
    }

    Optional<WorktreeState> inspectWorktree(Attempt attempt, Pause pause)
            throws CannotStart, IOException, InterruptedException {
        return hasWorktree(attempt.task())
                ? workspaces.inspect(attempt.task(), gitEnvironment(attempt), pause)
                : Optional.empty();
    }

    /** For the git commands that the dispatcher runs itself. The mark lets a later dispatcher find and end them. */
    Map<String, String> gitEnvironment(Attempt attempt) {
        Map<String, String> variables = new HashMap<>(environment.inherited());
        attempt.task().env().forEach((name, value) -> {
            if (name.startsWith("GIT_")) {
                variables.put(name, value);
            }
        });
        variables.put(ProcessTree.MARK_VARIABLE, WorkerEnvironment.mark(attempt));
        return variables;
    }

    private static boolean hasWorktree(Task task) {
        return task.workspace().orElse("").startsWith("worktree");
    }

    /** Where the attempt's commands start. It makes the task's workspace, if that is still to be done. */
    private Path directoryOf(Attempt attempt, Pause pause) throws CannotStart, IOException, InterruptedException {
        if (attempt.task().workspace().isPresent()) {
            try {
                return workspaces.prepare(attempt.task(), Path.of(attempt.directory()), gitEnvironment(attempt), pause);
            } catch (IOException failed) {
                hostCheck.run();
                throw CannotStart.now("cannot make the workspace: " + ProblemLog.describe(failed));
            }
        }
        Path directory = Path.of(attempt.directory());
        if (!Files.isDirectory(directory)) {
            throw Files.notExists(directory) || Files.exists(directory)
                    ? CannotStart.ever("the directory " + directory + " does not exist")
                    : CannotStart.now("the directory " + directory + " cannot be reached");
        }
        return directory;
    }
}
