/** Removes old tasks, and gives their space back. */
@NullMarked
package io.kanban.internal.maintenance.gc;

import org.jspecify.annotations.NullMarked;
