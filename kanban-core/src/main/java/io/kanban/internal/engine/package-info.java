/** The use cases. Each locks, loads, lets the rules decide, writes, and appends its event. */
@NullMarked
package io.kanban.internal.engine;

import org.jspecify.annotations.NullMarked;
