/** One attempt, from its launch until its last process is gone. Each has a thread, so none can hold up the loop. */
@NullMarked
package io.kanban.dispatch.internal.attempt;

import org.jspecify.annotations.NullMarked;
