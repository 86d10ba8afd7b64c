/**
 * Times and the caller's time zone. {@code TZ} is read as the C library reads it, because the JDK misreads most of its
 * forms.
 */
@NullMarked
package io.kanban.format.time;

import org.jspecify.annotations.NullMarked;
