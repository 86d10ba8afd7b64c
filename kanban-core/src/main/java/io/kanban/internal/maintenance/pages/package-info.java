/** Reads rows straight from the pages of a SQLite file that SQLite itself may refuse. */
@NullMarked
package io.kanban.internal.maintenance.pages;

import org.jspecify.annotations.NullMarked;
