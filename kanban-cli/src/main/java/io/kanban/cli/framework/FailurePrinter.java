package io.kanban.cli.framework;

import io.kanban.format.Failure;
import io.kanban.format.json.Json;
import io.kanban.format.text.SafeText;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes a command's error to stderr. */
public final class FailurePrinter {
    private FailurePrinter() {}

    /** Writes the error, after the stack trace of {@code traced} if there is one. */
    public static void print(Failure failure, Output err, boolean json, @Nullable Throwable traced) {
        if (traced != null) {
            StringWriter trace = new StringWriter();
            traced.printStackTrace(new PrintWriter(trace));
            err.print(SafeText.block(withoutSecrets(trace.toString(), failure)));
        }
        String shown = withoutSecrets(failure.message(), failure);
        String hint = failure.hint();
        if (json) {
            err.json(out -> Json.error(out, failure.code(), shown, hint));
            return;
        }
        err.line(err.style().red("kanban:") + " " + SafeText.block(shown));
        if (hint != null) {
            err.line(err.style().dim(SafeText.block(hint)));
        }
    }

    /** A usage error may quote a hook's URL that was given in the wrong place, and its path is often a password. */
    private static String withoutSecrets(String text, Failure failure) {
        return withoutPasswords(
                failure.code().equals("usage")
                        ? text.replaceAll("(?i)(https?://)(?:[^\\s/@]*@)?([^\\s/?']*)[/?]\\S*[^\\s']", "$1$2/…")
                        : text);
    }

    /** An error may quote an argument, such as a board's URL that was given in the wrong place. */
    private static String withoutPasswords(String text) {
        return Pattern.compile("postgres(ql)?://\\S*[^\\s']")
                .matcher(text)
                .replaceAll(url -> Matcher.quoteReplacement(BoardChoice.withoutPassword(url.group())));
    }
}
