/** The commands that start the web board and the MCP server. */
@NullMarked
package io.kanban.cli.command.server;

import org.jspecify.annotations.NullMarked;
