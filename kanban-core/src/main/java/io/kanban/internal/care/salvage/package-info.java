/** Reads rows straight from the pages of a SQLite file that SQLite itself may refuse. */
@NullMarked
package io.kanban.internal.care.salvage;

import org.jspecify.annotations.NullMarked;
