/** Chooses the store for a board's address. */
@NullMarked
package io.kanban.internal.store.backend;

import org.jspecify.annotations.NullMarked;
