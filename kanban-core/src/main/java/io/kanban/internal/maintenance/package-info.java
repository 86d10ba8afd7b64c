/** What keeps a board healthy and small. Each operation, such as a backup or a clean-up, has a package of its own. */
@NullMarked
package io.kanban.internal.maintenance;

import org.jspecify.annotations.NullMarked;
