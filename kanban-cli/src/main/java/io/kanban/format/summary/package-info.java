/** Digests of a board that several commands share: a batch's report, a worker's context, the end of a log. */
@NullMarked
package io.kanban.format.summary;

import org.jspecify.annotations.NullMarked;
