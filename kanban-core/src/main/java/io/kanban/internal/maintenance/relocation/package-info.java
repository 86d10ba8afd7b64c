/** Updates the directories that a board stores after its project was moved or copied. */
@NullMarked
package io.kanban.internal.maintenance.relocation;

import org.jspecify.annotations.NullMarked;
