/** Takes and restores the backups of a file board. */
@NullMarked
package io.kanban.internal.maintenance.backup;

import org.jspecify.annotations.NullMarked;
