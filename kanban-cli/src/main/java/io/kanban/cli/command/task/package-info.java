/** The commands that add and change tasks. */
@NullMarked
package io.kanban.cli.command.task;

import org.jspecify.annotations.NullMarked;
