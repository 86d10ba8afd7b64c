package io.kanban.cli.framework;

import io.kanban.InvalidInputException;
import io.kanban.TaskStatus;
import io.kanban.format.Suggestions;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Builds picocli's parser for a command, and keeps those of the frequent commands for reuse on the warm path. */
public final class ParserCache {
    /**
     * The commands that a dispatcher runs for the launcher; {@code bin/kanban} has the same list. Their parsers can be
     * reused, because they keep no state but their options, which each parse resets.
     */
    public static final Set<String> WARM_COMMANDS = Set.of(
            "create",
            "claim",
            "heartbeat",
            "progress",
            "spawn",
            "signal",
            "complete",
            "fail",
            "release",
            "block",
            "comment",
            "attach",
            "step",
            "await",
            "show",
            "stats",
            "list",
            "why",
            "context",
            "logs",
            "result",
            "wait",
            "import",
            "edit",
            "link",
            "unlink",
            "promote",
            "unblock",
            "approve",
            "request-changes",
            "cancel",
            "retry",
            "archive");

    private static final Map<String, Queue<CommandLine>> IDLE = new ConcurrentHashMap<>();

    private ParserCache() {}

    /**
     * A parser for the caller's sole use, until {@link #giveBack}. Building one by reflection takes longer than most
     * commands.
     */
    public static CommandLine borrow(CommandList.Entry entry) {
        Queue<CommandLine> idle = IDLE.get(entry.name());
        CommandLine parser = idle == null ? null : idle.poll();
        return parser != null ? parser : build(entry);
    }

    public static void giveBack(CommandList.Entry entry, CommandLine parser) {
        if (WARM_COMMANDS.contains(entry.name())) {
            IDLE.computeIfAbsent(entry.name(), name -> new ConcurrentLinkedQueue<>())
                    .add(parser);
        }
    }

    public static CommandLine build(CommandList.Entry entry) {
        Object verb;
        try {
            verb = Class.forName("io.kanban.cli.command." + entry.type())
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException broken) {
            throw new IllegalStateException("cannot load the command " + entry.name(), broken);
        }
        return new CommandLine(verb)
                .setCommandName(entry.name())
                .setExpandAtFiles(false)
                .setEndOfOptionsDelimiter(Arguments.END_OF_OPTIONS)
                .setInterpolateVariables(false)
                .setTrimQuotes(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                // Arguments has already told options from text, and with better messages.
                .setUnmatchedOptionsArePositionalParams(true)
                .setAllowOptionsAsOptionParameters(true)
                .registerConverter(Duration.class, text -> Durations.parse("duration", text))
                .registerConverter(TaskStatus.class, TaskStatus::parse);
    }

    /** Rewords picocli's error so that it names the argument and no Java type. */
    public static InvalidInputException explain(ParameterException error, String usageHint) {
        ArgSpec argument = error.getArgSpec();
        String name = argument instanceof OptionSpec option
                ? option.longestName()
                : argument == null ? "" : argument.paramLabel();
        if (error.getCause() instanceof InvalidInputException invalid) {
            String message = name + ": " + invalid.getMessage().replaceFirst("^duration:? ", "");
            return new InvalidInputException(
                    invalid.code(), message, invalid.hint().orElse(usageHint));
        }
        String message = String.valueOf(error.getMessage()).replaceFirst("^Error: ", "");
        if (error instanceof CommandLine.UnmatchedArgumentException extra
                && !extra.getUnmatched().isEmpty()) {
            String word = extra.getUnmatched().get(0);
            Set<String> subcommands = error.getCommandLine().getSubcommands().keySet();
            boolean runs = error.getCommandLine().getCommandSpec().userObject() instanceof Subcommand verb
                    && verb.takesCommand();
            message = subcommands.isEmpty()
                    ? "unexpected argument '" + word + "'"
                            + (runs ? "; quote text that has spaces, and put a command after --" : "")
                    : "unknown command '" + word + "'" + Suggestions.suggestion(word, subcommands);
        } else if (error instanceof CommandLine.OverwrittenOptionException twice
                && twice.getOverwritten() instanceof OptionSpec option) {
            message = option.longestName() + " is given more than once";
        } else if (message.endsWith("is not an int") || message.endsWith("is not a long")) {
            String value = String.valueOf(error.getValue());
            message = name + ": '" + value
                    + (value.matches("[-+]?\\d+") ? "' is out of range" : "' is not a whole number");
        }
        return new InvalidInputException(
                "usage", Character.toLowerCase(message.charAt(0)) + message.substring(1), usageHint);
    }
}
