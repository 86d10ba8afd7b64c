/** The board and its facets. They check arguments, and run each use case in a transaction. */
@NullMarked
package io.kanban.internal.engine;

import org.jspecify.annotations.NullMarked;
