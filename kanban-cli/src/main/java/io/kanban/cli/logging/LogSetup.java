package io.kanban.cli.logging;

import org.slf4j.event.Level;

/** What this process logs to stderr. Other libraries' loggers show warnings and errors only. */
public final class LogSetup {
    private static volatile Level ownThreshold = Level.WARN;

    private LogSetup() {}

    /** Must come before the first logger is made. */
    public static void install(boolean verbose) {
        System.setProperty("slf4j.provider", "io.kanban.cli.logging.LazyProvider");
        System.setProperty("slf4j.internal.verbosity", "WARN");
        ownThreshold = verbose ? Level.DEBUG : Level.WARN;
    }

    /** Also logs at INFO level. Long-running commands such as {@code dispatch} call this. */
    public static void showInfo() {
        if (ownThreshold == Level.WARN) {
            ownThreshold = Level.INFO;
        }
    }

    static boolean isEnabled(boolean own, Level level) {
        return level.toInt() >= (own ? ownThreshold : Level.WARN).toInt();
    }

    static boolean showsStackTraces() {
        return ownThreshold == Level.DEBUG;
    }
}
