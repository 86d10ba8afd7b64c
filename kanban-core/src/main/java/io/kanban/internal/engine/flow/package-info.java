/** Work that grows and waits: subtasks, steps, waits, signals and progress. */
@NullMarked
package io.kanban.internal.engine.flow;

import org.jspecify.annotations.NullMarked;
