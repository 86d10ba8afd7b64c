/** Giving a board the newest format. */
@NullMarked
package io.kanban.internal.maintenance.upgrade;

import org.jspecify.annotations.NullMarked;
