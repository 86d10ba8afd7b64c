/** Telling processes apart, and whether they live. */
@NullMarked
package io.kanban.internal.process;

import org.jspecify.annotations.NullMarked;
