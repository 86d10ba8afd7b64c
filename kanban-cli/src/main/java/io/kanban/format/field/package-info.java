/** Reads the values of a task's fields from JSON or from text. */
@NullMarked
package io.kanban.format.field;

import org.jspecify.annotations.NullMarked;
