package io.kanban.internal.spi;

import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.internal.model.Definition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * One task to import.
 *
 * @param place where the row is, for errors: "line 7"
 * @param fileId the row's own id. If any row has one, a parent given by id names a row, else a task on the board
 * @param past null for a task that is new
 * @param keyIsStored whether the key comes from a board, and takes no prefix: a task that was moved into its batch has
 *     none
 */
public record ImportRow(
        String place,
        @Nullable Long fileId,
        NewTask task,
        @Nullable Past past,
        boolean keyIsStored) {

    public ImportRow(String place, @Nullable Long fileId, NewTask task, @Nullable Past past) {
        this(place, fileId, task, past, false);
    }

    /** The rows, each changed only when it is reached. */
    public static Iterable<ImportRow> map(Iterable<ImportRow> rows, UnaryOperator<ImportRow> change) {
        return () -> StreamSupport.stream(rows.spliterator(), false).map(change).iterator();
    }

    /** The status that the row gives its task, before its parents and its start time are considered. */
    public TaskStatus askedStatus() {
        if (past != null && past.status() != TaskStatus.TODO) {
            return past.status();
        }
        return Definition.of(task).triage ? TaskStatus.TRIAGE : TaskStatus.TODO;
    }

    /**
     * What has already happened to a task.
     *
     * @param status kept, except that readiness is worked out afresh for todo, ready and running
     */
    public record Past(
            TaskStatus status,
            @Nullable String result,
            int attempts,
            @Nullable String lastError,
            boolean archived,
            @Nullable Instant createdAt,
            @Nullable Instant updatedAt,
            @Nullable Instant finishedAt,
            History history) {}

    /** Each list is oldest first. */
    public record History(
            List<PastRun> runs, List<PastComment> comments, List<PastEvent> events, List<PastAttachment> attachments) {
        public static final History NONE = new History(List.of(), List.of(), List.of(), List.of());
    }

    public record PastRun(
            String worker,
            String host,
            @Nullable Long pid,
            String outcome,
            @Nullable String error,
            Instant startedAt,
            Instant endedAt) {}

    public record PastComment(String author, String text, Instant at) {}

    /**
     * An event of the past.
     *
     * @param runNumber the 1-based place of its run in {@link History#runs}
     * @param data strings, longs and booleans
     */
    public record PastEvent(
            String kind, String actor, Instant at, @Nullable Integer runNumber, Map<String, Object> data) {}

    public record PastAttachment(String name, String author, Instant at, Supplier<byte[]> content) {}
}
