/** Verdicts on tasks in review, and the board's side of the merge queue. */
@NullMarked
package io.kanban.internal.engine.review;

import org.jspecify.annotations.NullMarked;
