/** A file board's files and locks, and the checks on them that need no connection. */
@NullMarked
package io.kanban.internal.store.sqlite.files;

import org.jspecify.annotations.NullMarked;
