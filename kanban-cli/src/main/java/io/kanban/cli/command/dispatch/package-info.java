/** The commands that run the dispatcher, and those about it and its lock. */
@NullMarked
package io.kanban.cli.command.dispatch;

import org.jspecify.annotations.NullMarked;
