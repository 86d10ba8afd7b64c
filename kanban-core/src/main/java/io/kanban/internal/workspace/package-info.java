/** Making and removing tasks' directories and git worktrees. */
@NullMarked
package io.kanban.internal.workspace;

import org.jspecify.annotations.NullMarked;
