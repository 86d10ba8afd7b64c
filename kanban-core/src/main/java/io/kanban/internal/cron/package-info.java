/** The instants at which a schedule fires. Everything here is pure: time is passed in. */
@NullMarked
package io.kanban.internal.cron;

import org.jspecify.annotations.NullMarked;
