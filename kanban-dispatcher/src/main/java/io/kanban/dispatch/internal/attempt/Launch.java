package io.kanban.dispatch.internal.attempt;

import java.nio.file.Path;
import java.util.List;

/**
 * How to start a command.
 *
 * @param prefix a command that does something first, and then executes the words that follow it
 */
record Launch(Path directory, List<String> prefix) {}
