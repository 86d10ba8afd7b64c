package io.kanban.format.row;

import org.jspecify.annotations.Nullable;

/** One pass over the rows of a text file. */
public interface RowReader {
    /** The next row, or null after the last. */
    @Nullable
    FileRow next();
}
