package io.kanban.cli.logging;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import io.kanban.format.json.Json;
import io.kanban.format.text.SafeText;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.event.Level;

/** logback, set up in code when the first message arrives: one line a message, on stderr. */
final class Logback {
    private static final LoggerContext CONTEXT = start();

    private Logback() {}

    static void log(
            String name, Level level, String pattern, Object @Nullable [] arguments, @Nullable Throwable error) {
        CONTEXT.getLogger(name).log(null, Logback.class.getName(), level.toInt(), pattern, arguments, error);
    }

    private static LoggerContext start() {
        LoggerContext context = new LoggerContext();
        context.setMDCAdapter(new LogbackMDCAdapter());
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setContext(context);
        encoder.setLayout(new Lines());
        encoder.setCharset(StandardCharsets.UTF_8);
        encoder.start();
        ConsoleAppender<ILoggingEvent> stderr = new ConsoleAppender<>();
        stderr.setContext(context);
        stderr.setTarget("System.err");
        stderr.setEncoder(encoder);
        stderr.start();
        context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(stderr);
        context.start();
        return context;
    }

    /** Messages quote titles and errors, so they are escaped like any other user text. */
    private static final class Lines extends LayoutBase<ILoggingEvent> {
        @Override
        public String doLayout(ILoggingEvent event) {
            String line = Json.iso(event.getInstant()) + " "
                    + SafeText.pad(event.getLevel().toString(), 5) + " "
                    + SafeText.line(String.valueOf(event.getFormattedMessage()));
            IThrowableProxy error = event.getThrowableProxy();
            if (error == null) {
                return line + "\n";
            }
            return LogSetup.showsStackTraces()
                    ? line + "\n" + SafeText.block(ThrowableProxyUtil.asString(error))
                    : line + ": " + SafeText.line(Objects.requireNonNullElse(error.getMessage(), error.getClassName()))
                            + "\n";
        }
    }
}
