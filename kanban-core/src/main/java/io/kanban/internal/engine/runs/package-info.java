/** Ends runs, also those whose worker has vanished. */
@NullMarked
package io.kanban.internal.engine.runs;

import org.jspecify.annotations.NullMarked;
