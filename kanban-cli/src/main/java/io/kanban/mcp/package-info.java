/** The board as tools for agents, over the Model Context Protocol. */
@NullMarked
package io.kanban.mcp;

import org.jspecify.annotations.NullMarked;
