/** The commands of a worker: claim a task, and report on it. */
@NullMarked
package io.kanban.cli.command.work;

import org.jspecify.annotations.NullMarked;
