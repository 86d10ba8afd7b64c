package io.kanban.format.file;

import org.jspecify.annotations.Nullable;

/** One pass over the rows of a text file. */
interface RowReader {
    /** The next row, or null after the last. */
    @Nullable
    FileRow next();
}
