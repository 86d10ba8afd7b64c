package io.kanban.internal.engine.flow;

import io.kanban.ClaimRef;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.store.flow.FlowDao;
import io.kanban.internal.text.Checks;
import org.jspecify.annotations.Nullable;

/** Stores a task's latest progress. It appends no event, since progress has no history. */
public final class ProgressRecorder {
    private ProgressRecorder() {}

    /** Refuses a negative number, and cuts a long note. */
    public static void record(
            WriteContext write, ClaimRef claim, long done, @Nullable Long total, @Nullable String note) {
        Checks.atLeast("done", done, 0);
        Checks.atLeast("total", total == null ? 0 : total, 0);
        long task = ClaimedTask.lock(write, claim, "progress").task().id;
        String text = note == null || note.isBlank() ? null : Checks.storable(note, Checks.MAX_LINE_CHARS);
        write.transaction
                .dao(FlowDao.class)
                .saveProgress(new FlowDao.StoredProgress(task, done, total, text, write.now));
    }
}
