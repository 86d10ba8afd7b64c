/** The commands that set up, check and repair a board. */
@NullMarked
package io.kanban.cli.command.admin;

import org.jspecify.annotations.NullMarked;
