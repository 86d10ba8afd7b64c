/** What the dispatcher and the command line need of a board beyond the public API. */
@NullMarked
package io.kanban.internal.spi;

import org.jspecify.annotations.NullMarked;
