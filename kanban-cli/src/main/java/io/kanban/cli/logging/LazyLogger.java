package io.kanban.cli.logging;

import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;

/** Filters by level itself, and hands what passes to logback. */
final class LazyLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1L;

    private final boolean own;

    LazyLogger(String name) {
        this.name = name;
        this.own = name.startsWith("io.kanban");
    }

    @Override
    public boolean isTraceEnabled() {
        return false;
    }

    @Override
    public boolean isDebugEnabled() {
        return LogSetup.isEnabled(own, Level.DEBUG);
    }

    @Override
    public boolean isInfoEnabled() {
        return LogSetup.isEnabled(own, Level.INFO);
    }

    @Override
    public boolean isWarnEnabled() {
        // The pool warns of each connection that a restart of the server broke; the store says so once.
        return !name.startsWith("com.zaxxer.hikari") || LogSetup.showsStackTraces();
    }

    @Override
    public boolean isErrorEnabled() {
        return true;
    }

    @Override
    protected String getFullyQualifiedCallerName() {
        return LazyLogger.class.getName();
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level,
            @Nullable Marker marker,
            String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable error) {
        Logback.log(name, level, pattern, arguments, error);
    }
}
