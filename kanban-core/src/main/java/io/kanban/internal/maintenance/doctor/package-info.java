/** Checks a board. */
@NullMarked
package io.kanban.internal.maintenance.doctor;

import org.jspecify.annotations.NullMarked;
