/** Reads a task's fields and a request's arguments, from JSON or from text. */
@NullMarked
package io.kanban.format.field;

import org.jspecify.annotations.NullMarked;
