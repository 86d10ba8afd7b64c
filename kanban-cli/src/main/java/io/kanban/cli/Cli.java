package io.kanban.cli;

import io.kanban.InvalidInputException;
import io.kanban.KanbanException;
import io.kanban.OutcomeUnknownException;
import io.kanban.TryLaterException;
import io.kanban.cli.framework.Arguments;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.CommandList;
import io.kanban.cli.framework.FailurePrinter;
import io.kanban.cli.framework.Help;
import io.kanban.cli.framework.Invocation;
import io.kanban.cli.framework.Output;
import io.kanban.cli.framework.ParserCache;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.Failure;
import io.kanban.format.Suggestions;
import io.kanban.format.Version;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Runs command lines. It is thread-safe, and never ends the JVM. */
public final class Cli {
    private final Arguments arguments;
    private final CommandContext call;

    private Cli(Invocation invocation) {
        arguments = new Arguments(invocation.arguments());
        call = new CommandContext(invocation, arguments);
    }

    /** Runs the command to its end, reports any error on its stderr, and returns its exit code. */
    public static int run(Invocation invocation) {
        return new Cli(invocation).runAndReport();
    }

    private int runAndReport() {
        int exit = ExitCode.OK;
        try {
            exit = dispatch();
            call.out().flush();
        } catch (Output.Lost lost) {
            exit = call.writes() || !lost.readerLeft() ? report(undelivered(lost)) : exit;
        } catch (IOException | InterruptedException | RuntimeException | LinkageError | VirtualMachineError error) {
            flushWhatThereIs();
            exit = report(error);
        } finally {
            release();
        }
        return exit;
    }

    private int dispatch() throws IOException, InterruptedException {
        String name = arguments.readVerb();
        CommandList.Entry entry = name == null ? null : CommandList.find(name);
        if (entry == null) {
            arguments.readCommonOnly();
            return withoutVerb(name);
        }
        CommandLine parser = ParserCache.borrow(entry);
        try {
            CommandLine chosen = arguments.readFor(parser);
            if (arguments.help()) {
                call.out().print(Help.of(entry, chosen, call.out()));
                return ExitCode.OK;
            }
            return parse(parser, chosen).run(call);
        } finally {
            ParserCache.giveBack(entry, parser);
        }
    }

    private Subcommand parse(CommandLine parser, CommandLine chosen) {
        String name = chosen.getCommandSpec().qualifiedName();
        String hint = "See `kanban " + name + " --help`.";
        String problem = arguments.problem();
        if (problem != null) {
            throw new InvalidInputException("usage", problem, hint);
        }
        try {
            parser.parseArgs(arguments.own());
        } catch (CommandLine.ParameterException wrong) {
            throw ParserCache.explain(wrong, hint);
        }
        if (chosen.getCommandSpec().userObject() instanceof Subcommand verb) {
            return verb;
        }
        throw new InvalidInputException(
                "usage",
                name + " needs one of: "
                        + String.join(", ", chosen.getSubcommands().keySet()),
                hint);
    }

    private int withoutVerb(@Nullable String word) {
        if ("--version".equals(word) || "-V".equals(word) || "version".equals(word)) {
            printVersion();
            return ExitCode.OK;
        }
        String problem = arguments.problem();
        if (problem == null && word != null) {
            List<String> names =
                    CommandList.all().stream().map(CommandList.Entry::name).toList();
            problem = word.startsWith("-")
                    ? "option " + word.replaceFirst("=.*", "") + " is unknown, or belongs after the command"
                    : "unknown command '" + word + "'" + suggestion(word, names);
        }
        if (problem == null && arguments.help()) {
            call.out().print(Help.overview(call.out().style()));
            return ExitCode.OK;
        }
        if (problem == null && !call.json()) {
            call.err().print(Help.overview(call.err().style()));
            return ExitCode.USAGE;
        }
        throw new InvalidInputException(
                "usage", problem == null ? "no command was given" : problem, "See `kanban --help`.");
    }

    /** Other tools' words come first, since spelling alone would offer something else for them. */
    private static String suggestion(String word, List<String> commands) {
        String meant = switch (word) {
            case "ls", "ps" -> "list";
            case "add", "new", "submit" -> "create";
            case "rm", "remove", "delete" -> "cancel (to stop a task), archive (to hide it) or gc (to delete it)";
            case "done", "finish" -> "complete";
            case "kill" -> "cancel (to stop a task) or stop (to end the dispatcher)";
            case "restart", "rerun" -> "retry";
            case "clean" -> "gc";
            case "cron" -> "schedule";
            case "parallel", "xargs" -> "map";
            default -> null;
        };
        return meant == null ? Suggestions.suggestion(word, commands) : "; did you mean " + meant + "?";
    }

    private KanbanException undelivered(Output.Lost lost) {
        String message = "cannot write to stdout: " + lost.getMessage();
        return call.writes()
                ? new OutcomeUnknownException(
                        "output_lost", message, "The board may have changed: look before repeating this.", lost)
                : new TryLaterException("output_lost", message, null, lost);
    }

    private int report(Throwable error) {
        Failure failure = Failure.of(error);
        FailurePrinter.print(failure, call.err(), call.json(), call.verbose() ? error : null);
        return failure.exit();
    }

    private void flushWhatThereIs() {
        try {
            call.out().flush();
        } catch (Output.Lost alsoLost) {
            // The error that ended the command is the one to report.
        }
    }

    /** Closes the board. The command's outcome is already decided, so a failure here must not change its exit code. */
    private void release() {
        try {
            call.releaseBoard();
        } catch (RuntimeException failure) {
            call.notice("closing the board failed: " + Failure.of(failure).message());
        }
    }

    private void printVersion() {
        if (call.json()) {
            call.out()
                    .json(out -> out.writeStartObject()
                            .writeStringProperty("version", Version.number())
                            .writeEndObject());
        } else {
            call.out().line("kanban " + Version.number());
        }
    }
}
