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
 * Takes a command line apart, leaving the verb's own words for picocli. The common options are taken here so that they
 * may stand anywhere, and so that {@code --json} is known even when the rest is wrong.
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

    /** Reads up to the first word that is no common option; null if there is none. */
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

    /** Reads the rest where there is no verb to say what its options are. */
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
                    complain("--board needs a value");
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
        own.add(word);
        if (!isOptionLike(word)) {
            return;
        }
        int equals = word.indexOf('=');
        String name = equals < 0 ? word : word.substring(0, equals);
        OptionSpec option = spec.optionsMap().get(name);
        if (option == null) {
            if (!spec.negatedOptionsMap().containsKey(name)) {
                complain("unknown option " + name + Suggestions.suggestion(name, Help.optionNames(spec)));
            }
        } else if (equals < 0 && option.arity().min() > 0) {
            boolean anyText = option.paramLabel().equals("TEXT");
            if (rest.isEmpty() || rest.element().equals("--") || (!anyText && isOptionLike(rest.element()))) {
                complain(name + " needs a value");
            } else {
                own.add(rest.remove());
            }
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

    private void complain(String message) {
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
