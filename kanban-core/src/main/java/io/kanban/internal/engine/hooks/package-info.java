/** Hooks: finding their matches in the event log, turning those into delivery tasks, and sending the ones for a URL. */
@NullMarked
package io.kanban.internal.engine.hooks;

import org.jspecify.annotations.NullMarked;
