/** The entry points of the {@code kanban} command. */
@NullMarked
package io.kanban.cli;

import org.jspecify.annotations.NullMarked;
