package io.kanban.cli.command;

import io.kanban.InvalidInputException;
import io.kanban.cli.framework.CommandContext;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The option {@code --env}, for the commands that read a file of tasks. */
public final class EnvOptions {
    @Option(
            names = "--env",
            paramLabel = "NAME[=VALUE]",
            description = "A variable for every task of the file. Without a value, yours is copied. Repeatable.")
    private List<String> given = new ArrayList<>();

    public Map<String, String> read(CommandContext call) {
        return read(call, given);
    }

    /** The variables that the values of {@code --env} name. A name alone takes the caller's value. */
    public static Map<String, String> read(CommandContext call, List<String> given) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (String word : given) {
            int equals = word.indexOf('=');
            String name = Checks.envName(equals < 0 ? word : word.substring(0, equals));
            if (equals < 0) {
                // The launcher sends a dispatcher only a few of the caller's variables.
                call.requireOwnProcess();
            }
            String value = equals < 0 ? call.invocation().environment().get(name) : word.substring(equals + 1);
            if (value == null) {
                throw new InvalidInputException(
                        "invalid_input",
                        "--env: '" + name + "' is not in your environment",
                        "Export it, or give it as NAME=VALUE.");
            }
            variables.put(name, value);
        }
        return variables;
    }
}
