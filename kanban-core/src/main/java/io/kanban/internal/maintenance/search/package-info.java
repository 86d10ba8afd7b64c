/** Full-text search. The index is kept up to date from the board's events, and can be deleted at any time. */
@NullMarked
package io.kanban.internal.maintenance.search;

import org.jspecify.annotations.NullMarked;
