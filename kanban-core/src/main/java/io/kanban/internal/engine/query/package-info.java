/** The use cases that only read: lists, counts, explanations and waits. */
@NullMarked
package io.kanban.internal.engine.query;

import org.jspecify.annotations.NullMarked;
