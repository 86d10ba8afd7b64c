/** What every command stands on: its invocation, its board, its output and its exit code. */
@NullMarked
package io.kanban.cli;

import org.jspecify.annotations.NullMarked;
