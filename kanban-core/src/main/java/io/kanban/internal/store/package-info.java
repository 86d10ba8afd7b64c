/**
 * Stores and their transactions, and how values are kept in columns. The statements are in {@code fast} and
 * {@code dao}, and the two back ends in {@code sqlite} and {@code postgres}. No business rule belongs here.
 */
@NullMarked
package io.kanban.internal.store;

import org.jspecify.annotations.NullMarked;
