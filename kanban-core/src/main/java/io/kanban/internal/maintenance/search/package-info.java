/** Full-text search, from a disposable index that follows the event log. */
@NullMarked
package io.kanban.internal.maintenance.search;

import org.jspecify.annotations.NullMarked;
