/** The SQL of worktrees and of the merge queue. */
@NullMarked
package io.kanban.internal.store.merge;

import org.jspecify.annotations.NullMarked;
