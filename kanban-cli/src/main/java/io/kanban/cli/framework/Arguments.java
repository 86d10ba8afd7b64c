package io.kanban.cli.framework;

import io.kanban.format.Suggestions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Splits a command line into the command's name, the common options, and the arguments that picocli parses. The common
 * options are handled here so that they can appear anywhere, and so that {@code --json} applies even to an error in the
 * rest of the line.
 */
public final class Arguments {
    /** What picocli gets in place of {@code --}, which it would refuse as a value. No argument can hold a NUL. */
    static final String END_OF_OPTIONS = "\0";

    private final Deque<String> rest;
    private final List<String> own = new ArrayList<>();
    private @Nullable String board;
    private @Nullable List<String> command;
    private @Nullable String problem;
    private boolean json;
    private boolean verbose;
    private boolean help;

    public Arguments(List<String> line) {
        rest = new ArrayDeque<>(line);
    }

    /** Reads up to the command's name, which is the first word that is not a common option. Null if there is none. */
    public @Nullable String readVerb() {
        while (!rest.isEmpty()) {
            String word = rest.remove();
            if (word.equals("help") && !help) {
                help = true;
            } else if (!readCommon(word)) {
                return word;
            }
        }
        return null;
    }

    /** Reads only the common options from the rest of the line, for when there is no known command. */
    public void readCommonOnly() {
        while (!rest.isEmpty() && !rest.element().equals("--")) {
            readCommon(rest.remove());
        }
    }

    /** Reads the rest, and returns the verb or the one of its subcommands that was named. */
    public CommandLine readFor(CommandLine verb) {
        CommandLine current = verb;
        while (!rest.isEmpty()) {
            String word = rest.remove();
            if (word.equals("--")) {
                readTail(current);
            } else if (current.getSubcommands().containsKey(word)) {
                current = Objects.requireNonNull(current.getSubcommands().get(word));
                own.add(word);
            } else if (!readCommon(word)) {
                readOwn(word, current.getCommandSpec());
            }
        }
        return current;
    }

    private void readTail(CommandLine current) {
        if (current.getCommandSpec().userObject() instanceof Subcommand verb && verb.takesCommand()) {
            command = List.copyOf(rest);
        } else {
            own.add(END_OF_OPTIONS);
            own.addAll(rest);
        }
        rest.clear();
    }

    private boolean readCommon(String word) {
        switch (word) {
            case "--json" -> json = true;
            case "--verbose" -> verbose = true;
            case "--help", "-h" -> help = true;
            case "--board" -> {
                if (rest.isEmpty() || isOptionLike(rest.element())) {
                    noteProblem("--board needs a value");
                } else {
                    board = rest.remove();
                }
            }
            default -> {
                if (!word.startsWith("--board=")) {
                    return false;
                }
                board = word.substring("--board=".length());
            }
        }
        return true;
    }

    private void readOwn(String word, CommandSpec spec) {
        if (isLetterWithNumber(word) && spec.optionsMap().containsKey(word.substring(0, 2))) {
            own.addAll(List.of(word.substring(0, 2), word.substring(2)));
            return;
        }
        own.add(word);
        if (!isOptionLike(word)) {
            return;
        }
        int equals = word.indexOf('=');
        String name = equals < 0 ? word : word.substring(0, equals);
        OptionSpec option = spec.optionsMap().get(name);
        if (option == null) {
            if (!spec.negatedOptionsMap().containsKey(name)) {
                noteProblem("unknown option " + name + Suggestions.suggestion(name, Help.optionNames(spec)));
            }
        } else if (equals < 0 && option.arity().min() > 0) {
            boolean anyText = option.paramLabel().equals("TEXT");
            if (rest.isEmpty() || rest.element().equals("--") || (!anyText && isOptionLike(rest.element()))) {
                noteProblem(name + " needs a value");
            } else {
                own.add(rest.remove());
                readMoreValues(option, name);
            }
        }
    }

    /** Such as {@code -j4}, which means {@code -j 4}. */
    private static boolean isLetterWithNumber(String word) {
        return word.length() > 2
                && isOptionLike(word)
                && Character.isLetter(word.charAt(1))
                && word.chars().skip(2).allMatch(Character::isDigit);
    }

    /** An option whose label ends with three dots takes every word up to the next option. Picocli would not stop there. */
    private void readMoreValues(OptionSpec option, String name) {
        while (option.paramLabel().endsWith("...")
                && !rest.isEmpty()
                && !rest.element().equals("--")
                && !isOptionLike(rest.element())) {
            own.add(name);
            own.add(rest.remove());
        }
    }

    /** Text such as {@code -}, {@code -5} or {@code - first point} cannot be an option, so it needs no {@code --}. */
    private static boolean isOptionLike(String word) {
        int start = word.startsWith("--") ? 2 : word.startsWith("-") ? 1 : 0;
        if (start == 0 || start == word.length() || !Character.isLetter(word.charAt(start))) {
            return false;
        }
        for (int i = start; i < word.length() && word.charAt(i) != '='; i++) {
            if (Character.isWhitespace(word.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private void noteProblem(String message) {
        if (problem == null) {
            problem = message;
        }
    }

    /** The first thing that was wrong. */
    public @Nullable String problem() {
        return problem;
    }

    public String[] own() {
        return own.toArray(new String[0]);
    }

    public @Nullable String board() {
        return board;
    }

    @Nullable
    List<String> command() {
        return command;
    }

    boolean json() {
        return json;
    }

    boolean verbose() {
        return verbose;
    }

    public boolean help() {
        return help;
    }
}
