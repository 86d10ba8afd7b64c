/** The process's log, which costs nothing until something is logged. */
@NullMarked
package io.kanban.cli.logging;

import org.jspecify.annotations.NullMarked;
