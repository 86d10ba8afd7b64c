/** Builds the statements that are particular to PostgreSQL. Nothing here opens a connection. */
@NullMarked
package io.kanban.internal.store.postgres.statements;

import org.jspecify.annotations.NullMarked;
