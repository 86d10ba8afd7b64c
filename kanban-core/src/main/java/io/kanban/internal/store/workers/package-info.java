/** The SQL of the list of library workers. */
@NullMarked
package io.kanban.internal.store.workers;

import org.jspecify.annotations.NullMarked;
