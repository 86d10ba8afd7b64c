package io.kanban.cli.command.admin;

import io.kanban.TaskStatus;
import io.kanban.cli.command.UsageChecks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.CommandList;
import io.kanban.cli.framework.Help;
import io.kanban.cli.framework.ParserCache;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.file.FileFormat;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = "kanban completion SHELL",
        description =
                "It completes commands and options, and from the board the keys of tasks and the names of batches, lanes, schedules and hooks.",
        footer = {
            "eval \"$(kanban completion bash)\"    # in ~/.bashrc",
            "eval \"$(kanban completion zsh)\"     # in ~/.zshrc",
            "kanban completion zsh > \"${fpath[1]}/_kanban\""
        })
public final class CompletionCommand extends Subcommand {
    /** The labels of the arguments that name a task. */
    private static final Set<String> TASK_LABELS = Set.of("ID", "PARENT", "CHILD");

    /** For each group of commands, what its first argument names. */
    private static final Map<String, String> GROUPS = Map.of("lane", "lanes", "schedule", "schedules", "hook", "hooks");

    private static final int ANY_NUMBER = 9_999;

    @Parameters(arity = "0..1", paramLabel = "SHELL", description = "bash or zsh.")
    private String shell = "";

    // The scripts call the command with these two.
    @Option(names = "--list", paramLabel = "KIND", hidden = true)
    private @Nullable String kind;

    @Option(names = "--prefix", paramLabel = "TEXT", hidden = true)
    private String prefix = "";

    @Override
    public int run(CommandContext call) throws IOException {
        if (kind != null) {
            BoardNames.startingWith(call, kind, prefix).forEach(call.out()::line);
            return ExitCode.OK;
        }
        if (shell.isEmpty()) {
            throw UsageChecks.error("SHELL is missing: give bash or zsh");
        }
        if (!shell.equals("bash") && !shell.equals("zsh")) {
            throw Checks.invalid("SHELL: '" + shell + "' must be bash or zsh");
        }
        String script = resource("completion." + shell)
                .replace("# @TABLE@\n", table())
                .replace("@STATUSES@", words(TaskStatus.values()))
                .replace("@FORMATS@", words(FileFormat.values()));
        if (call.json()) {
            call.out()
                    .json(out -> out.writeStartObject()
                            .writeStringProperty("shell", shell)
                            .writeStringProperty("script", script)
                            .writeEndObject());
        } else {
            call.out().print(script);
        }
        return ExitCode.OK;
    }

    /** The arms of a {@code case} that both shells read: for each command, what may follow it. */
    private static String table() {
        StringBuilder arms = new StringBuilder();
        arm(
                arms,
                "",
                CommandList.all().stream().map(CommandList.Entry::name).toList(),
                List.of("--board", "--json", "--verbose", "--help", "--version"),
                "");
        CommandList.all().forEach(entry -> arms(arms, ParserCache.build(entry)));
        return arms.toString();
    }

    private static void arms(StringBuilder arms, CommandLine command) {
        arm(
                arms,
                command.getCommandSpec().qualifiedName(),
                command.getSubcommands().keySet(),
                Help.optionNames(command.getCommandSpec()),
                arguments(command));
        command.getSubcommands().values().forEach(subcommand -> arms(arms, subcommand));
    }

    private static void arm(
            StringBuilder arms, String name, Collection<String> commands, List<String> options, String more) {
        arms.append("        '" + name + "') verbs='" + String.join(" ", commands) + "' flags='"
                + String.join(" ", options) + "'" + more + " ;;\n");
    }

    /** Sets the scripts' variables that say which options take a value, and what the arguments name. */
    private static String arguments(CommandLine command) {
        CommandSpec spec = command.getCommandSpec();
        String valued = spec.options().stream()
                .filter(option -> option.arity().min() > 0)
                .flatMap(option -> Arrays.stream(option.names()))
                .collect(Collectors.joining(" "));
        String group = command.getParent() == null
                ? null
                : GROUPS.get(command.getParent().getCommandName());
        int most = group != null
                ? Math.min(1, spec.positionalParameters().size())
                : spec.positionalParameters().stream()
                        .takeWhile(parameter -> TASK_LABELS.contains(parameter.paramLabel()))
                        .mapToInt(parameter -> parameter.isMultiValue() ? ANY_NUMBER : 1)
                        .sum();
        return " valued='" + valued + "' takes=" + (group != null ? group : "keys") + " most=" + most;
    }

    private static String words(Enum<?>[] values) {
        return Arrays.stream(values)
                .map(value -> value.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(" "));
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(CompletionCommand.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
