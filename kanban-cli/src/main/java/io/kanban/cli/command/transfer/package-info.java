/** The commands that move many tasks at once: import, export and copy. */
@NullMarked
package io.kanban.cli.command.transfer;

import org.jspecify.annotations.NullMarked;
