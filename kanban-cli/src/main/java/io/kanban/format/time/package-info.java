/** The caller's time zone, read from {@code TZ} as the C library reads it. The JDK reads most of its forms otherwise. */
@NullMarked
package io.kanban.format.time;

import org.jspecify.annotations.NullMarked;
