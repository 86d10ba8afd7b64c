/** The SQL behind timelines and graphs. It reads a few short columns of each task, and changes nothing. */
@NullMarked
package io.kanban.internal.store.overview;

import org.jspecify.annotations.NullMarked;
