/** The dispatcher's loop, its lock and its health. */
@NullMarked
package io.kanban.dispatch.internal;

import org.jspecify.annotations.NullMarked;
