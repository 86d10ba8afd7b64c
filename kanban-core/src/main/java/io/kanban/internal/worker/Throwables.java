package io.kanban.internal.worker;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Puts users' exceptions into words. An exception's methods are the user's code too, so any of them may throw. */
public final class Throwables {
    private static final int MOST_CAUSES = 5;

    private Throwables() {}

    /** The exception and its causes, without their frames. */
    public static String describe(Throwable thrown) {
        StringBuilder text = new StringBuilder();
        Throwable cause = thrown;
        try {
            for (int depth = 0; cause != null && depth <= MOST_CAUSES; depth++, cause = cause.getCause()) {
                text.append(depth == 0 ? "" : "; caused by ").append(cause);
            }
        } catch (Throwable unreadable) {
            text.append(" (").append((cause == null ? thrown : cause).getClass().getName());
            text.append(" could not be described: ")
                    .append(unreadable.getClass().getName())
                    .append(')');
        }
        return text.toString().strip();
    }

    static String stackTrace(Throwable thrown) {
        try {
            StringWriter text = new StringWriter();
            thrown.printStackTrace(new PrintWriter(text));
            return text.toString();
        } catch (Throwable unreadable) {
            return describe(thrown);
        }
    }

    public static void warn(String message, Throwable thrown) {
        try {
            WorkerThreads.LOG.warn(message, thrown);
        } catch (Throwable unreadable) {
            WorkerThreads.LOG.warn("{}: {}", message, describe(thrown));
        }
    }
}
