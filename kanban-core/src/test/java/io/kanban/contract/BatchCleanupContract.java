package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.kanban.Cleanup;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.internal.spi.BoardInternals;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A clean-up takes a batch whole or not at all, since a part of one would give another verdict. */
abstract class BatchCleanupContract extends BoardContract {
    private static final Duration WEEK = Duration.ofDays(7);

    @Test
    void aBatchStaysUntilItsLastTaskIsOld() {
        long failed = create(inBatch("night"));
        long late = create(inBatch("night"));
        ruin(failed);
        clock.advance(WEEK);
        finish(late);
        assertEquals(Map.of(failed, "task " + late + " of its batch stays"), gc().kept());
        assertEquals(List.of(failed, late), ids(TaskQuery.builder()));
        clock.advance(WEEK);
        assertEquals(2, gc().tasks());
    }

    @Test
    void aTaskThatMustStayKeepsItsBatchAndWhatThatNeeds() throws IOException {
        long parent = create("parent");
        long skipped = create(inBatch("needed").after(parent));
        long needed = create(inBatch("needed"));
        long child = createAfter(needed);
        long withWorkspace = create(inBatch("worked"));
        long beside = create(inBatch("worked"));
        ruin(parent);
        List.of(needed, withWorkspace, beside).forEach(this::finish);
        Files.createDirectories(
                BoardInternals.of(board).boardLocation().workspaces().resolve(Long.toString(withWorkspace)));
        clock.advance(WEEK);
        assertEquals(
                Set.of(parent, skipped, needed, withWorkspace, beside),
                gc().kept().keySet());
        assertEquals(List.of(parent, skipped, needed, child, withWorkspace, beside), ids(TaskQuery.builder()));
    }

    @Test
    void batchesThatNeedEachOtherGoTogether() {
        long first = create(inBatch("one"));
        long second = create(inBatch("two").after(first));
        long loose = createAfter(second);
        create(inBatch("one").after(loose));
        ruin(first);
        clock.advance(WEEK);
        Cleanup cleanup = gc();
        assertEquals(4, cleanup.tasks());
        assertEquals(Map.of(), cleanup.kept());
    }

    @Test
    void aLargeBatchGoesInOneTransaction() {
        tasks.cancel(tasks.createAll(Collections.nCopies(1_100, inBatch("large").build())).stream()
                .map(Task::id)
                .toList());
        clock.advance(WEEK);
        gc();
        assertEquals(
                List.of(1_100L),
                board.events().since(0).map(event -> event.data().get("tasks")).toList());
    }

    private static NewTask.Builder inBatch(String batch) {
        return NewTask.titled("member").batch(batch);
    }

    private Cleanup gc() {
        Cleanup preview = board.maintenance().previewGc(WEEK);
        Cleanup cleanup = board.maintenance().gc(WEEK);
        assertEquals(List.of(preview.tasks(), preview.kept()), List.of(cleanup.tasks(), cleanup.kept()));
        assertNotEquals("damaged", board.maintenance().doctor().status());
        return cleanup;
    }
}
