/** Care of a board: checks, search and clean-up, in SQL that both databases run. */
@NullMarked
package io.kanban.internal.maintenance;

import org.jspecify.annotations.NullMarked;
