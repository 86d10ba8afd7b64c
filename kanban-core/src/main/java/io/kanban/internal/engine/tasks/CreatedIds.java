package io.kanban.internal.engine.tasks;

import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.spi.TaskImporter;
import io.kanban.internal.text.Checks;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the id that each row got when tasks are created. It uses primitives only, since there may be millions of
 * rows.
 */
final class CreatedIds {
    private long[] ids = new long[1];
    private long[] createdIds = new long[1];
    private long[] fileIds = new long[0];
    private final BitSet created = new BitSet();
    private final BitSet differing = new BitSet();
    private int size;
    private int createdCount;
    private long @Nullable [] sortedFileIds;
    private long[] idsByFileId = new long[0];

    void addCreated(ImportRow row, long id) {
        created.set(size);
        createdIds = put(createdIds, createdCount++, id);
        add(row, id);
    }

    void addExisting(ImportRow row, long id, boolean differs) {
        differing.set(size, differs);
        add(row, id);
    }

    void markDiffering(int row) {
        differing.set(row);
    }

    int size() {
        return size;
    }

    int createdCount() {
        return createdCount;
    }

    long idOf(int row) {
        return ids[row];
    }

    boolean wasCreated(int row) {
        return created.get(row);
    }

    boolean differs(int row) {
        return differing.get(row);
    }

    /** The task's place among those created here; negative for any other task. */
    int createdIndex(long id) {
        return Arrays.binarySearch(createdIds, 0, createdCount, id);
    }

    long createdId(int index) {
        return createdIds[index];
    }

    boolean rowsCarryIds() {
        return fileIds.length > 0;
    }

    /** The task that the row with this id of its own became; null if there is no such row. */
    @Nullable
    Long idOfFileId(long fileId) {
        int index = Arrays.binarySearch(sortedFileIds != null ? sortedFileIds : indexFileIds(), fileId);
        return index < 0 ? null : idsByFileId[index];
    }

    TaskImporter.Summary summary() {
        return new TaskImporter.Summary(createdCount, size - createdCount, differing.cardinality());
    }

    private long[] indexFileIds() {
        long[] sorted = Arrays.stream(fileIds).filter(id -> id != 0).sorted().toArray();
        for (int i = 1; i < sorted.length; i++) {
            if (sorted[i] == sorted[i - 1]) {
                throw Checks.invalid("id " + sorted[i] + " is on two rows, so a reference to it is ambiguous");
            }
        }
        idsByFileId = new long[sorted.length];
        for (int row = 0; row < fileIds.length; row++) {
            if (fileIds[row] != 0) {
                idsByFileId[Arrays.binarySearch(sorted, fileIds[row])] = ids[row];
            }
        }
        sortedFileIds = sorted;
        return sorted;
    }

    private void add(ImportRow row, long id) {
        if (size == Checks.MAX_IMPORT_TASKS) {
            throw Checks.invalid(TaskCreator.at(row.place(), "the limit is 10,000,000 tasks at once"));
        }
        Long fileId = row.fileId();
        if (fileId != null) {
            fileIds = put(fileIds, size, fileId);
        }
        ids = put(ids, size++, id);
    }

    private static long[] put(long[] array, int index, long value) {
        long[] roomy = index < array.length ? array : Arrays.copyOf(array, index + index / 2 + 1);
        roomy[index] = value;
        return roomy;
    }
}
