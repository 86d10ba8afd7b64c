/**
 * Identifies processes and tells whether they are alive. It also holds the lock, run and status files that record them.
 */
@NullMarked
package io.kanban.internal.process;

import org.jspecify.annotations.NullMarked;
