/** The commands with which a worker waits, stores steps, reports progress and reads results. */
@NullMarked
package io.kanban.cli.command.flow;

import org.jspecify.annotations.NullMarked;
