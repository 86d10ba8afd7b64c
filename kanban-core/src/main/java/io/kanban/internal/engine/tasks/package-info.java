/** Creates, edits, links and moves tasks. */
@NullMarked
package io.kanban.internal.engine.tasks;

import org.jspecify.annotations.NullMarked;
