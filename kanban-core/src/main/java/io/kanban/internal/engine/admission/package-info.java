/** Decides which ready tasks may start. */
@NullMarked
package io.kanban.internal.engine.admission;

import org.jspecify.annotations.NullMarked;
