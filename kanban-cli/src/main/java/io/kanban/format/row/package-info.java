/** A row of a file, whatever the format, and how it becomes a task. */
@NullMarked
package io.kanban.format.row;

import org.jspecify.annotations.NullMarked;
