/** Runs the tasks that have a command, as supervised processes. Start at {@link io.kanban.dispatch.Dispatcher}. */
@NullMarked
package io.kanban.dispatch;

import org.jspecify.annotations.NullMarked;
