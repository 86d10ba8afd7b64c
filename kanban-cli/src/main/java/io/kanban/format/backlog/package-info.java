/** Reads a backlog as other tools export it, or as a person types it. No class here is about one vendor. */
@NullMarked
package io.kanban.format.backlog;

import org.jspecify.annotations.NullMarked;
