/** What several commands share. */
@NullMarked
package io.kanban.cli.command;

import org.jspecify.annotations.NullMarked;
