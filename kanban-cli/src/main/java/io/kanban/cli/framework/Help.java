package io.kanban.cli.framework;

import io.kanban.format.text.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Renders the help pages. A command's page is built from its picocli annotations. picocli's own renderer is not used,
 * because it does not know the common options or the program after {@code --}, which {@link Arguments} reads, and the
 * overview would make it load every command's class.
 */
public final class Help {
    private static final int WIDTH = 100;
    private static final int MAX_TERM = 26;
    private static final List<Row> COMMON = List.of(
            new Row(
                    "--board BOARD",
                    "A directory or a postgresql:// URL. Default: KANBAN_BOARD, else the nearest .kanban, else ~/.kanban."),
            new Row("--json", "Print JSON."),
            new Row("--verbose", "Log details, and show the stack trace of an error."),
            new Row("-h, --help", "Show help."));

    private record Row(String term, String meaning) {}

    private final StringBuilder page = new StringBuilder();
    private final Style style;
    private final int width;

    private Help(Style style, int width) {
        this.style = style;
        this.width = Math.max(60, Math.min(WIDTH, width));
    }

    /** Every option that a command takes and shows, the common ones included. */
    public static List<String> optionNames(CommandSpec spec) {
        List<String> names = new ArrayList<>();
        spec.options().stream()
                .filter(option -> !option.hidden())
                .forEach(option -> names.addAll(List.of(option.names())));
        names.addAll(List.of("--board", "--json", "--verbose", "--help"));
        return names;
    }

    public static String overview(Style style) {
        Help help = new Help(style, WIDTH);
        help.page.append("kanban: a task board and dispatcher for scripts, programs, agents and people\n");
        help.lines("Usage", List.of("kanban [--board BOARD] [--json] COMMAND [ARGUMENTS]"));
        help.lines(
                "Start here",
                List.of(
                        "kanban init                         # a board in ./.kanban",
                        "kanban create -- gzip big.log       # a task with a command",
                        "kanban dispatch --until-idle        # run what is ready",
                        "kanban board                        # see where things stand"));
        for (String group : CommandList.GROUPS) {
            help.rows(
                    group,
                    CommandList.all().stream()
                            .filter(entry -> entry.group().equals(group))
                            .map(entry -> new Row(String.format("%-15s", entry.name()), entry.summary()))
                            .toList());
        }
        help.rows(
                "Options",
                Stream.concat(COMMON.stream(), Stream.of(new Row("-V, --version", "Show the version.")))
                        .toList());
        return help.page + "\n`kanban COMMAND --help` gives a command's options, with examples.\n";
    }

    public static String of(CommandList.Entry entry, CommandLine chosen, Output out) {
        CommandSpec spec = chosen.getCommandSpec();
        Help help = new Help(out.style(), out.width());
        List<String> description = paragraphs(spec.usageMessage().description());
        if (chosen.getParent() == null
                && (description.isEmpty() || !description.get(0).startsWith(entry.summary()))) {
            description.add(0, entry.summary() + ".");
        }
        help.page.append(String.join(
                "\n",
                description.stream().map(text -> help.wrapped(text, 0) + "\n").toList()));
        help.lines("Usage", synopsis(spec));
        help.rows(
                "Commands",
                chosen.getSubcommands().entrySet().stream()
                        .filter(sub ->
                                !sub.getValue().getCommandSpec().usageMessage().hidden())
                        .map(sub -> new Row(sub.getKey(), summary(sub.getValue().getCommandSpec())))
                        .toList());
        help.rows(
                "Arguments",
                spec.positionalParameters().stream()
                        .filter(arg -> !arg.hidden())
                        .map(Help::row)
                        .toList());
        help.rows(
                "Options",
                spec.options().stream()
                        .filter(arg -> !arg.hidden())
                        .map(Help::row)
                        .toList());
        help.rows("Common options", COMMON);
        help.lines(
                "Examples",
                paragraphs(spec.usageMessage().footer()).stream()
                        .filter(line -> !line.isBlank() && !line.strip().equals("Examples:"))
                        .map(line -> line.replaceFirst("^ {1,2}(?=\\S)", ""))
                        .toList());
        return help.page.toString();
    }

    /** The first paragraph of a subcommand's description. */
    private static String summary(CommandSpec spec) {
        return paragraphs(spec.usageMessage().description()).stream()
                .findFirst()
                .orElse("");
    }

    private static List<String> paragraphs(String[] texts) {
        List<String> lines = new ArrayList<>();
        for (String text : texts) {
            text.replace("%n", "\n")
                    .replace("%%", "%")
                    .lines()
                    .filter(line -> !line.isEmpty())
                    .forEach(lines::add);
        }
        return lines;
    }

    private static List<String> synopsis(CommandSpec spec) {
        if (spec.usageMessage().customSynopsis().length > 0) {
            return paragraphs(spec.usageMessage().customSynopsis());
        }
        StringBuilder line = new StringBuilder("kanban " + spec.qualifiedName());
        for (ArgSpec parameter : spec.positionalParameters()) {
            String label = parameter.paramLabel() + (parameter.isMultiValue() ? "..." : "");
            line.append(parameter.arity().min() == 0 ? " [" + label + "]" : " " + label);
        }
        spec.options().stream()
                .filter(ArgSpec::required)
                .forEach(option -> line.append(' ').append(row(option).term()));
        line.append(spec.subcommands().isEmpty() ? "" : " COMMAND");
        line.append(spec.options().stream().allMatch(ArgSpec::required) ? "" : " [OPTIONS]");
        line.append(
                spec.userObject() instanceof Subcommand verb && verb.takesCommand()
                        ? " [-- PROGRAM [ARGUMENT]...]"
                        : "");
        return List.of(line.toString());
    }

    private static Row row(ArgSpec argument) {
        String term = argument.paramLabel();
        if (argument instanceof OptionSpec option) {
            term = String.join(", ", option.names()) + (option.arity().max() > 0 ? " " + term : "");
        }
        return new Row(term, String.join(" ", argument.description()));
    }

    private void lines(String heading, List<String> lines) {
        if (!lines.isEmpty()) {
            page.append('\n').append(style.bold(heading + ":")).append('\n');
            lines.forEach(line -> page.append("  ").append(line).append('\n'));
        }
    }

    private void rows(String heading, List<Row> rows) {
        int column = rows.stream()
                .mapToInt(row -> row.term().length())
                .filter(length -> length <= MAX_TERM)
                .max()
                .orElse(0);
        lines(
                heading,
                rows.stream()
                        .map(row -> style.cyan(row.term())
                                + (row.term().length() > column
                                        ? "\n" + " ".repeat(column + 4)
                                        : " ".repeat(column + 2 - row.term().length()))
                                + wrapped(row.meaning(), column + 4))
                        .toList());
    }

    /** Breaks at spaces only. picocli's {@code TextTable} also breaks inside names such as {@code .kanban}. */
    private String wrapped(String text, int indent) {
        StringBuilder lines = new StringBuilder();
        int used = indent;
        for (String word : text.split(" ", -1)) {
            if (used > indent) {
                boolean fits = used + 1 + word.length() <= width;
                lines.append(fits ? " " : "\n" + " ".repeat(indent));
                used = fits ? used + 1 : indent;
            }
            lines.append(word);
            used += word.length();
        }
        return lines.toString();
    }
}
