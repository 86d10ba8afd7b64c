/** The state machine, readiness and the retry policy. They are pure: time and chance are passed in. */
@NullMarked
package io.kanban.internal.rules;

import org.jspecify.annotations.NullMarked;
