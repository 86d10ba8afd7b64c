/** Care that only a file board needs: its checks, backups, restoring and salvage. */
@NullMarked
package io.kanban.internal.care.sqlite;

import org.jspecify.annotations.NullMarked;
