/** The tables and the transactions over them, in SQL that both databases run. It holds no business rule. */
@NullMarked
package io.kanban.internal.store;

import org.jspecify.annotations.NullMarked;
