/** Reads the board of the Hermes agent. */
@NullMarked
package io.kanban.format.hermes;

import org.jspecify.annotations.NullMarked;
