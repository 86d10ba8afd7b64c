package io.kanban.dispatch.internal.attempt;

import io.kanban.dispatch.internal.support.Executables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Undoes the signals that the dispatcher's starter ignored, as {@code nohup} and a script's {@code &} do. Every
 * descendant would ignore them too, and neither Java nor a shell can change that.
 */
final class DefaultSignals {
    private static final List<String> BY_ENV = List.of("/usr/bin/env", "--default-signal");
    private static final String BY_PERL = "$SIG{$_} = 'DEFAULT' for keys %SIG; exec {$ARGV[0]} @ARGV; exit 126";

    private static @Nullable List<String> prefix;

    private DefaultSignals() {}

    /** Runs the words that follow it with every signal at its default. Only GNU's env can, from 8.31 on. */
    static synchronized List<String> prefix() throws IOException {
        if (prefix == null) {
            List<String> trial = new ArrayList<>(BY_ENV);
            trial.addAll(List.of("/bin/sh", "-c", ":"));
            Process env = new ProcessBuilder(trial)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            prefix = env.onExit().join().exitValue() == 0
                    ? BY_ENV
                    : Executables.tool("perl")
                            .map(perl -> List.of(perl, "-e", BY_PERL, "--"))
                            .orElse(List.of());
        }
        return prefix;
    }
}
