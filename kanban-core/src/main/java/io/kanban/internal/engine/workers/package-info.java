/** Lists the library workers, and frees the tasks of those that have vanished. */
@NullMarked
package io.kanban.internal.engine.workers;

import org.jspecify.annotations.NullMarked;
