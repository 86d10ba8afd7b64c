package io.kanban.cli.transfer;

import org.jspecify.annotations.Nullable;

/** One pass over the rows of a text file. */
interface Rows {
    /** The next row, or null after the last. */
    @Nullable
    Row next();
}
