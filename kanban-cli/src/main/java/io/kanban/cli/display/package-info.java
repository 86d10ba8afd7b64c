/** Text for people: escaping, colour and tables. */
@NullMarked
package io.kanban.cli.display;

import org.jspecify.annotations.NullMarked;
