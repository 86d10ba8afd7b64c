/** The SQL of schedules and their firings. */
@NullMarked
package io.kanban.internal.store.schedules;

import org.jspecify.annotations.NullMarked;
