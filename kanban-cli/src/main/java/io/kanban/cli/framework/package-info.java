/** What runs a command: its arguments, its help, its board and its output. */
@NullMarked
package io.kanban.cli.framework;

import org.jspecify.annotations.NullMarked;
