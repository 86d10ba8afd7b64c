/** The commands that check, save, repair, search and clean a board. */
@NullMarked
package io.kanban.cli.care;

import org.jspecify.annotations.NullMarked;
