/** Batches, and the changes that are made to many tasks at once. */
@NullMarked
package io.kanban.internal.engine.batches;

import org.jspecify.annotations.NullMarked;
