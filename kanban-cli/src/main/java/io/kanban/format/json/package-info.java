/** The JSON shapes that the command line, the web board, MCP and exports share. */
@NullMarked
package io.kanban.format.json;

import org.jspecify.annotations.NullMarked;
