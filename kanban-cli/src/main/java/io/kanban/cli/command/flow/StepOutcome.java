package io.kanban.cli.command.flow;

import io.kanban.cli.framework.Invocation;
import io.kanban.cli.framework.Output;
import io.kanban.internal.text.Checks;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a step's program has printed, and how it ended. */
final class StepOutcome {
    /** Set by {@code lib/warm/step.bash} once it has run the program itself. */
    private static final String VARIABLE = "KANBAN_LAUNCHER_STEP";

    /** The key, the exit code, whether stdout failed, and how many bytes at the start of stdin are not encoded. */
    private static final Pattern REPORT = Pattern.compile("(\\S+) (\\d{1,3}) (true|false) (\\d{1,6})");

    private static final int MOST_ENCODED_BYTES = 2 * Checks.MAX_TEXT_BYTES;

    final String key;

    /** The start of the program's stdout: as much as can be stored. */
    final ByteArrayOutputStream kept = new ByteArrayOutputStream();

    long size;
    int exit;
    Output.@Nullable Lost lost;

    StepOutcome(String key) {
        this.key = key;
    }

    /** The outcome of the program that the launcher has run, if it has. The output is on stdin. */
    static Optional<StepOutcome> fromLauncher(Invocation invocation) throws IOException {
        String variable = invocation.variable(VARIABLE);
        if (variable == null) {
            return Optional.empty();
        }
        Matcher report = REPORT.matcher(variable);
        if (!report.matches()) {
            throw Checks.invalid(VARIABLE + " is for kanban's own use; unset it");
        }
        StepOutcome outcome = new StepOutcome(report.group(1));
        outcome.exit = Integer.parseInt(report.group(2));
        if (Boolean.parseBoolean(report.group(3))) {
            outcome.lost = new Output.Lost(new IOException("the step's output could not be passed on"));
        }
        int plain = Integer.parseInt(report.group(4));
        outcome.add(invocation.in().readNBytes(plain));
        if (outcome.size != plain) {
            throw new IOException("the step's output was cut short");
        }
        String rest = new String(invocation.in().readNBytes(MOST_ENCODED_BYTES), StandardCharsets.US_ASCII);
        if (!rest.isEmpty()) {
            int colon = rest.indexOf(':');
            outcome.add(Base64.getMimeDecoder().decode(rest.substring(0, colon)));
            outcome.size += Long.parseLong(rest.substring(colon + 1).strip());
        }
        return Optional.of(outcome);
    }

    private void add(byte[] bytes) {
        add(bytes, bytes.length);
    }

    void add(byte[] bytes, int count) {
        kept.write(bytes, 0, Math.min(count, Checks.MAX_TEXT_BYTES - kept.size()));
        size += count;
    }
}
