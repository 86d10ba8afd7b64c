/** Gathers a task's context, a batch's report and a run's log, through the board's own API. */
@NullMarked
package io.kanban.internal.engine.summary;

import org.jspecify.annotations.NullMarked;
