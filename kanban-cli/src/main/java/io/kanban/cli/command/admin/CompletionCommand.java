package io.kanban.cli.command.admin;

import io.kanban.TaskStatus;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.CommandList;
import io.kanban.cli.framework.Help;
import io.kanban.cli.framework.ParserCache;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        footer = {
            "eval \"$(kanban completion bash)\"    # in ~/.bashrc",
            "eval \"$(kanban completion zsh)\"     # in ~/.zshrc",
            "kanban completion zsh > \"${fpath[1]}/_kanban\""
        })
public final class CompletionCommand extends Subcommand {
    @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
    private String shell = "";

    @Override
    public int run(CommandContext call) throws IOException {
        if (!shell.equals("bash") && !shell.equals("zsh")) {
            throw Checks.invalid("SHELL: '" + shell + "' must be bash or zsh");
        }
        String script =
                resource("completion." + shell).replace("# @TABLE@\n", table()).replace("@STATUSES@", statuses());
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
                List.of("--board", "--json", "--verbose", "--help", "--version"));
        CommandList.all().forEach(entry -> arms(arms, ParserCache.build(entry)));
        return arms.toString();
    }

    private static void arms(StringBuilder arms, CommandLine command) {
        arm(
                arms,
                command.getCommandSpec().qualifiedName(),
                command.getSubcommands().keySet(),
                Help.optionNames(command.getCommandSpec()));
        command.getSubcommands().values().forEach(subcommand -> arms(arms, subcommand));
    }

    private static void arm(StringBuilder arms, String name, Collection<String> commands, List<String> options) {
        arms.append("        '" + name + "') verbs='" + String.join(" ", commands) + "' flags='"
                + String.join(" ", options) + "' ;;\n");
    }

    private static String statuses() {
        return Arrays.stream(TaskStatus.values()).map(TaskStatus::toString).collect(Collectors.joining(" "));
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(CompletionCommand.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
