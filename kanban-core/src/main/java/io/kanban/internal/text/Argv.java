package io.kanban.internal.text;

import java.nio.charset.StandardCharsets;
import java.util.List;

/** The operating system's limits on a program's arguments. */
public final class Argv {
    /** Linux's limit on one argument or one {@code NAME=VALUE}, which no setting raises. */
    private static final int MAX_WORD_BYTES = (128 << 10) - 1;

    /** Where the text stands in {@code sh -c TEXT}. */
    public static final int SHELL_TEXT = 2;

    private Argv() {}

    public static boolean isTooLong(String word) {
        return word.length() > MAX_WORD_BYTES / 3 && word.getBytes(StandardCharsets.UTF_8).length > MAX_WORD_BYTES;
    }

    /** Whether the command gives text to a shell, which can read it from a file just as well. */
    public static boolean isShellText(List<String> argv) {
        return argv.size() > SHELL_TEXT
                && argv.get(1).equals("-c")
                && argv.get(0).matches("(.*/)?(sh|bash|dash|ksh|zsh)");
    }
}
