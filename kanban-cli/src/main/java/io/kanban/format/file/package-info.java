/** Reads and writes files of tasks. An import is copied aside and checked in full before it touches the board. */
@NullMarked
package io.kanban.format.file;

import org.jspecify.annotations.NullMarked;
