/**
 * The task board. Start at {@link io.kanban.Kanban}.
 *
 * <p>The interfaces here are views that only the library implements: later releases add methods to them. Everything
 * under {@code io.kanban.internal} may change in any release.
 */
@NullMarked
package io.kanban;

import org.jspecify.annotations.NullMarked;
