/** Supervises one attempt from its start until its last process is gone, on a thread of its own. */
@NullMarked
package io.kanban.dispatch.internal.attempt;

import org.jspecify.annotations.NullMarked;
