package io.kanban.internal.workspace;

import io.kanban.Task;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The commands that run {@code steps.sh}. A keeper runs them, so they are logged and they outlive the dispatcher. */
public final class GitScript {
    /** The log's note before the output of a commit. */
    public static final String COMMITTING = "committing";

    /** The log's note before a verification's output. */
    public static final String VERIFYING = "verifying";

    /** The last note in the log if the set-up failed. The script has the same words. */
    public static final String SETUP_FAILED = "the set-up failed";

    /** The last note in the log if the work could not be committed. The script has the same words. */
    public static final String COMMIT_FAILED = "the commit failed";

    private GitScript() {}

    /** The words to put before a verification, or before {@code true}, so that the worker's changes are committed first. */
    public static List<String> commitPrefix(Task task) {
        return step(
                "commit", subject(task) + "\n\nTask " + task.id(), task.verify().isPresent() ? VERIFYING : "");
    }

    /** A command may follow. {@code stamp} is the file to create on success, or empty. */
    static List<String> setup(String shellText, String stamp) {
        return step("setup", shellText, stamp);
    }

    static List<String> step(String... arguments) {
        return Stream.concat(Stream.of("/bin/sh", "-c", Text.SCRIPT, "kanban"), Stream.of(arguments))
                .toList();
    }

    static String subject(Task task) {
        return task.title().strip().replaceAll("\\s+", " ");
    }

    /** Reads the script only when it is first needed. */
    private static final class Text {
        static final String SCRIPT = read();

        private static String read() {
            try (InputStream in = Objects.requireNonNull(GitScript.class.getResourceAsStream("steps.sh"))) {
                return new String(in.readAllBytes(), StandardCharsets.UTF_8);
            } catch (IOException unreadable) {
                throw new UncheckedIOException(unreadable);
            }
        }
    }
}
