/** A board in one schema of a PostgreSQL database. Nothing here loads unless such a board is opened. */
@NullMarked
package io.kanban.internal.store.postgres;

import org.jspecify.annotations.NullMarked;
