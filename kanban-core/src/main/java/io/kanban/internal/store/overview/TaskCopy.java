package io.kanban.internal.store.overview;

import io.kanban.internal.store.overview.OutlineQueries.RunTimes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One task of a {@link SetCopy}. Its runs and parents are read only if a timeline asks for them. */
public final class TaskCopy {
    /** {@code horizon} is the newest event that the reading transaction had seen. */
    record Work(List<RunTimes> runs, List<Long> parents, long horizon) {}

    private static final Work UNREAD = new Work(List.of(), List.of(), -1);

    private final OutlineRow row;
    private final @Nullable String matrix;
    private final long horizon;
    private volatile Work work = UNREAD;

    TaskCopy(OutlineRow row, long horizon) {
        this.row = row;
        this.horizon = horizon;
        String name = row.matrix();
        // The cells of a matrix then share one string, which makes comparing them quick.
        matrix = name == null ? null : name.intern();
    }

    public OutlineRow row() {
        return row;
    }

    public long id() {
        return row.id();
    }

    /** As {@link OutlineRow#matrix}. */
    public @Nullable String matrix() {
        return matrix;
    }

    /** In the order of their starts. Empty before {@link SetCopy#readWork}. */
    public List<RunTimes> runs() {
        return work.runs();
    }

    /** Known only for a task that has run. */
    public List<Long> parents() {
        return work.parents();
    }

    /** It may also have been read by a transaction that began before the one which copied the task. */
    boolean lacksWork() {
        return row.hasRun() && work.horizon() < horizon;
    }

    void setWork(Work read) {
        work = read;
    }
}
