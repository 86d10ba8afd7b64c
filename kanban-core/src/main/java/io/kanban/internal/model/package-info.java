/** The plain data that the API, the rules and the store share. Times are epoch milliseconds. */
@NullMarked
package io.kanban.internal.model;

import org.jspecify.annotations.NullMarked;
