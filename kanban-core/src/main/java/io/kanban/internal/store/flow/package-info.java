/** The statements for subtasks, steps, waits, signals and progress. All of them need format 2. */
@NullMarked
package io.kanban.internal.store.flow;

import org.jspecify.annotations.NullMarked;
