/** Builds a sound board from what can be read of a damaged one. */
@NullMarked
package io.kanban.internal.maintenance.recover;

import org.jspecify.annotations.NullMarked;
