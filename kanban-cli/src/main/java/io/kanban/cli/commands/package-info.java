/** The commands that create, move and show tasks. */
@NullMarked
package io.kanban.cli.commands;

import org.jspecify.annotations.NullMarked;
