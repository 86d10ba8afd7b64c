package io.kanban.dispatch.internal.attempt;

import io.kanban.internal.process.ChildProcesses;
import io.kanban.internal.process.Executables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Resets signals that the dispatcher inherited as ignored, as it does from {@code nohup} or a script's {@code &}.
 * Workers would ignore them too, and neither Java nor a shell can undo that, so a helper program does.
 */
final class DefaultSignals {
    private static final List<String> BY_ENV = List.of("/usr/bin/env", "--default-signal");
    private static final String BY_PERL = "$SIG{$_} = 'DEFAULT' for keys %SIG; exec {$ARGV[0]} @ARGV; exit 126";

    private static @Nullable List<String> prefix;

    private DefaultSignals() {}

    /** A command prefix that resets every signal to its default: GNU env 8.31 or later, else perl, else nothing. */
    static synchronized List<String> prefix() throws IOException {
        if (prefix == null) {
            List<String> trial = new ArrayList<>(BY_ENV);
            trial.addAll(List.of("/bin/sh", "-c", ":"));
            Process env = ChildProcesses.start(new ProcessBuilder(trial)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD));
            prefix = env.onExit().join().exitValue() == 0
                    ? BY_ENV
                    : Executables.tool("perl")
                            .map(perl -> List.of(perl, "-e", BY_PERL, "--"))
                            .orElse(List.of());
        }
        return prefix;
    }
}
