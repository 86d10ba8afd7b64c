/** The commands that look at a board or wait for it, and change nothing. */
@NullMarked
package io.kanban.cli.command.view;

import org.jspecify.annotations.NullMarked;
