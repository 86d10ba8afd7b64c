/** A board in one SQLite file that many processes share. */
@NullMarked
package io.kanban.internal.store.sqlite;

import org.jspecify.annotations.NullMarked;
