/** Errors and names as the command, the HTTP API and MCP all present them. */
@NullMarked
package io.kanban.format;

import org.jspecify.annotations.NullMarked;
