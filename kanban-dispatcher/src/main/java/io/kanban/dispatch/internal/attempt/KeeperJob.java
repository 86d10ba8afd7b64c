package io.kanban.dispatch.internal.attempt;

import java.util.List;
import java.util.Map;

/**
 * A command for a keeper to run.
 *
 * @param program the path of the program that {@code argv} names
 * @param variables what the worker gets in addition to the keeper's environment
 */
record KeeperJob(
        String runFile,
        String log,
        String directory,
        String program,
        Map<String, String> variables,
        List<String> argv) {}
