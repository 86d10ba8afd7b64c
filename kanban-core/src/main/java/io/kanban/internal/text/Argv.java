package io.kanban.internal.text;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** The operating system's limits on a program's arguments. */
public final class Argv {
    /** Linux's limit on one argument or one {@code NAME=VALUE}, which no setting raises. */
    private static final int MAX_WORD_BYTES = (128 << 10) - 1;

    /** What a {@code run} script is given to. It stops at the first command that fails, in a pipe too. */
    private static final List<String> STRICT_BASH = List.of("bash", "-e", "-o", "pipefail", "-c");

    private Argv() {}

    public static boolean isTooLong(String word) {
        return word.length() > MAX_WORD_BYTES / 3 && word.getBytes(StandardCharsets.UTF_8).length > MAX_WORD_BYTES;
    }

    /** The command that runs a {@code run} script. */
    public static List<String> ofScript(String script) {
        return Stream.concat(STRICT_BASH.stream(), Stream.of(script)).toList();
    }

    /** Which argument is text for a shell, which can read it from a file just as well; -1 if none is. */
    public static int shellTextIndex(List<String> argv) {
        int options = STRICT_BASH.size();
        if (argv.size() > options && argv.subList(0, options).equals(STRICT_BASH)) {
            return options;
        }
        boolean plain =
                argv.size() > 2 && argv.get(1).equals("-c") && argv.get(0).matches("(.*/)?(sh|bash|dash|ksh|zsh)");
        return plain ? 2 : -1;
    }

    /** A script's first line that is no comment, with an ellipsis if more follow. */
    public static String titleOfScript(String script) {
        List<String> lines = script.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .limit(2)
                .toList();
        String title = lines.isEmpty() ? script.strip() : lines.get(0) + (lines.size() > 1 ? " …" : "");
        return Checks.storable(title, Checks.MAX_LINE_CHARS);
    }
}
