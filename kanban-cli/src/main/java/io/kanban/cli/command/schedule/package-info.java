/** The command {@code schedule}. */
@NullMarked
package io.kanban.cli.command.schedule;

import org.jspecify.annotations.NullMarked;
