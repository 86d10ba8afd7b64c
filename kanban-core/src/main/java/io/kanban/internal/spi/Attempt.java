package io.kanban.internal.spi;

import io.kanban.Run;
import io.kanban.Task;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.process.ProcessIdentity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dispatched run that holds its task.
 *
 * @param run if it has an outcome, the worker reported or the task was cancelled, and only its processes are awaited
 * @param command the task's, else its lane's; empty if the lane's was removed since the claim
 * @param directory the task's, else its lane's, else the one that it was created from
 * @param claimer the dispatcher that claimed it
 * @param supervisor the process that leads the attempt's session; null until {@link Supervision#started}
 * @param reported whether the worker of a task with {@code verify} has called {@code complete}
 * @param overruled whether an operator wants its processes ended
 */
public record Attempt(
        Task task,
        Run run,
        String token,
        List<String> command,
        String directory,
        boolean mustReport,
        ProcessIdentity claimer,
        @Nullable ProcessIdentity supervisor,
        boolean reported,
        boolean overruled) {

    /** Whether the run merges approved work, in place of running the task's command. */
    public boolean isMerge() {
        return run.worker().equals(MergeRow.WORKER);
    }

    /** Whether a second command follows a worker that succeeds: the commit, the verification or both. */
    public boolean hasVerification() {
        return task.verify().isPresent() || task.commit();
    }

    /** Whether verification follows a worker that ended with this exit code, or with none. Ask a fresh attempt. */
    public boolean needsVerification(@Nullable Integer exitCode) {
        boolean succeeded = reported || (exitCode != null && exitCode == 0 && !mustReport);
        return hasVerification() && run.outcome().isEmpty() && succeeded;
    }

    @Override
    public String toString() {
        return "task " + task.id() + " attempt " + run.number();
    }
}
