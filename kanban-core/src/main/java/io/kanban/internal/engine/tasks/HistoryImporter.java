package io.kanban.internal.engine.tasks;

import io.kanban.internal.engine.context.Tokens;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.dao.CommentDao;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Stores the history that an imported task brings with it. */
final class HistoryImporter {
    private HistoryImporter() {}

    static void fill(TaskRow task, ImportRow.Past past, long now) {
        task.result = past.result();
        task.attempts = past.attempts();
        task.lastError = past.lastError();
        task.runCount = past.history().runs().size();
        task.createdAt = millis(past.createdAt(), now);
        task.updatedAt = millis(past.updatedAt(), now);
        if (task.status().isFinal()) {
            task.archived = past.archived();
            task.finishedAt = millis(past.finishedAt(), now);
        }
    }

    /** A rehearsal leaves out attachments, whose files no rollback would remove. */
    static void writeHistory(WriteContext write, TaskRow task, ImportRow.History history, boolean rehearsal) {
        Transaction transaction = write.transaction;
        long[] runIds = writeRuns(write, task, history.runs());
        for (ImportRow.PastComment comment : history.comments()) {
            transaction
                    .dao(CommentDao.class)
                    .insert(
                            task.id,
                            comment.author(),
                            comment.text(),
                            comment.at().toEpochMilli());
        }
        for (ImportRow.PastEvent event : history.events()) {
            Integer number = event.runNumber();
            Long runId = number == null ? null : runIds[number - 1];
            transaction
                    .eventBuffer()
                    .append(
                            task.id,
                            runId,
                            event.kind(),
                            event.actor(),
                            event.at().toEpochMilli(),
                            event.data());
        }
        for (ImportRow.PastAttachment past : rehearsal ? List.<ImportRow.PastAttachment>of() : history.attachments()) {
            AttachmentWriter writer = new AttachmentWriter(
                    write.boardLocation(), task.id, past.name(), past.content().get());
            writer.writeFile();
            writer.record(write, past.author(), past.at().toEpochMilli());
        }
    }

    private static long[] writeRuns(WriteContext write, TaskRow task, List<ImportRow.PastRun> pasts) {
        if (pasts.isEmpty()) {
            return new long[0];
        }
        long[] ids = write.transaction.dialect().nextIds(Dialect.IdKind.RUN, pasts.size());
        List<RunRow> runs = new ArrayList<>();
        for (ImportRow.PastRun past : pasts) {
            RunRow run = new RunRow();
            run.id = ids[runs.size()];
            run.taskId = task.id;
            run.number = runs.size() + 1;
            run.token = Tokens.next();
            run.lane = task.lane();
            run.worker = past.worker();
            run.host = past.host();
            run.pid = past.pid();
            run.outcome = past.outcome();
            run.error = past.error();
            run.startedAt = past.startedAt().toEpochMilli();
            run.endedAt = past.endedAt().toEpochMilli();
            runs.add(run);
        }
        write.runs.insert(runs);
        return ids;
    }

    private static long millis(@Nullable Instant time, long fallback) {
        return time == null ? fallback : time.toEpochMilli();
    }
}
