/** Text for people: escaping, colour and tables. */
@NullMarked
package io.kanban.format.text;

import org.jspecify.annotations.NullMarked;
