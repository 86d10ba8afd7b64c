/** What the command and the HTTP API share about schedules: their JSON, their times and their files. */
@NullMarked
package io.kanban.format.schedule;

import org.jspecify.annotations.NullMarked;
