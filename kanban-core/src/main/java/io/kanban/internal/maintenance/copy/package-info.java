/** Copies the tables of one board into another, which may be on the other kind of database. */
@NullMarked
package io.kanban.internal.maintenance.copy;

import org.jspecify.annotations.NullMarked;
