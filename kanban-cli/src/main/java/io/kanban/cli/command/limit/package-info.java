/** The commands for lanes and resources. */
@NullMarked
package io.kanban.cli.command.limit;

import org.jspecify.annotations.NullMarked;
