/** The text of statements that name the board's schema, so that they need no search path. */
@NullMarked
package io.kanban.internal.store.postgres.statements;

import org.jspecify.annotations.NullMarked;
