/** Draws up timelines and graphs, in which many subtasks or matrix cells are folded into one node. */
@NullMarked
package io.kanban.internal.engine.overview;

import org.jspecify.annotations.NullMarked;
