/** The SQL of hooks and their deliveries. */
@NullMarked
package io.kanban.internal.store.hooks;

import org.jspecify.annotations.NullMarked;
