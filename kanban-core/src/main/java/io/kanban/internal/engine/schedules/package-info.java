/** Schedules: setting them, firing them, and letting their firings take turns. */
@NullMarked
package io.kanban.internal.engine.schedules;

import org.jspecify.annotations.NullMarked;
