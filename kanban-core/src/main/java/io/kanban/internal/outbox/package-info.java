/** Keeps tasks in a table of the application's own database, and relays them to the board. */
@NullMarked
package io.kanban.internal.outbox;

import org.jspecify.annotations.NullMarked;
