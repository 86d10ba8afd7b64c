/** Renders a task's context and a batch's report, for the command line, HTTP and MCP. */
@NullMarked
package io.kanban.format.summary;

import org.jspecify.annotations.NullMarked;
