/** What a board's database consists of in each format. */
@NullMarked
package io.kanban.internal.store.schema;

import org.jspecify.annotations.NullMarked;
