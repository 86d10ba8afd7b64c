package io.kanban.dispatch.internal.attempt;

import java.util.Map;
import java.util.Optional;

/** Explains exit codes. A shell reports death by signal n as 128+n, and cannot tell it from an exit with that code. */
final class ExitCodes {
    private static final int SIGNALLED = 128;
    private static final int KILL = 9;
    private static final int LAST_SIGNAL = 31;

    /** The signals whose numbers are the same on Linux and macOS. */
    private static final Map<Integer, String> NAMES = Map.ofEntries(
            Map.entry(1, "HUP"),
            Map.entry(2, "INT"),
            Map.entry(3, "QUIT"),
            Map.entry(4, "ILL"),
            Map.entry(5, "TRAP"),
            Map.entry(6, "ABRT"),
            Map.entry(8, "FPE"),
            Map.entry(KILL, "KILL"),
            Map.entry(11, "SEGV"),
            Map.entry(13, "PIPE"),
            Map.entry(14, "ALRM"),
            Map.entry(15, "TERM"),
            Map.entry(24, "XCPU"),
            Map.entry(25, "XFSZ"));

    private ExitCodes() {}

    /** Empty for a code that says no more than its number. */
    static Optional<String> explain(int code) {
        int signal = code - SIGNALLED;
        if (signal < 1 || signal > LAST_SIGNAL) {
            return Optional.empty();
        }
        return Optional.of("exit code " + code + ", which means killed by signal " + signal
                + (NAMES.containsKey(signal) ? " (SIG" + NAMES.get(signal) + ")" : "")
                + (signal == KILL ? "; memory may have run out" : ""));
    }
}
