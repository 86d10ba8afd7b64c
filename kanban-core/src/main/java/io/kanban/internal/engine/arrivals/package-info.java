/** Changes that callers make in transactions of their own, and how the board takes them in. */
@NullMarked
package io.kanban.internal.engine.arrivals;

import org.jspecify.annotations.NullMarked;
