package io.kanban.internal.spi;

import io.kanban.DiffOptions;
import io.kanban.Merge;
import io.kanban.Reviews;
import io.kanban.internal.model.MergeRow;
import io.kanban.internal.model.WorktreeState;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The side of {@link Reviews} that the dispatcher and the commands use. */
public interface ReviewBackend extends Reviews {
    /** The same, but git gets these variables and not this process's. */
    ReviewBackend withEnvironment(Map<String, String> environment);

    /** Lets git write the diff to this process's own terminal, so that it uses its pager and its colours. */
    void diffOnTerminal(long id, DiffOptions options) throws IOException;

    Optional<MergeRow> mergeRow(long taskId);

    /** The task's worktree as its last attempt left it, on whichever host. */
    Optional<WorktreeState> recordedWorktree(long taskId);

    /** How often the task was retried with the request to forget its workspace. */
    int freshRetries(long taskId);

    /**
     * Records how a run left its worktree, and tells the tasks that started from older commits. Repeating it is harmless.
     *
     * @param succeeded whether uncommitted work deserves a comment
     */
    void recordWorktree(long taskId, long runId, WorktreeState state, boolean succeeded);

    /** Records that the target went from {@code onto} to {@code landed}. Repeating it is harmless. */
    void recordLanding(MergeRow merge, String onto, String landed);

    /** A part of {@link #queue()}. */
    List<Merge> queue(int offset, int most);

    int queueLength();
}
