/** The commands for hooks. */
@NullMarked
package io.kanban.cli.command.hook;

import org.jspecify.annotations.NullMarked;
