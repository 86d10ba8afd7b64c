package io.kanban.dispatch.internal.attempt;

import io.kanban.InvalidInputException;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.process.LiveFiles;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The file that {@code KANBAN_RESULT_FILE} names. It exists only if the worker has written it. */
final class ResultFile {
    static final String SUFFIX = ".result";

    private ResultFile() {}

    static Path path(BoardLocation boardLocation, long runId) {
        return boardLocation.runState().resolve(runId + SUFFIX);
    }

    static void delete(BoardLocation boardLocation, long runId) {
        path(boardLocation, runId).toFile().delete();
    }

    /** Adds what the worker wrote, or why that cannot be a result. Call it once the attempt's processes are gone. */
    static AttemptEnd addTo(AttemptEnd end, BoardLocation boardLocation) {
        Path path = path(boardLocation, end.runId());
        if (!path.toFile().exists()) {
            return end;
        }
        try {
            // A pipe would block this thread, and closing a link to the database would drop this process's locks on it.
            if (!Files.isRegularFile(path) || LiveFiles.include(boardLocation.stateDirectory(), path)) {
                return end.withResult(AttemptEnd.Written.refused("it is not a plain file"));
            }
            if (Files.size(path) > Checks.MAX_TEXT_BYTES) {
                return end.withResult(
                        AttemptEnd.Written.refused("it is " + Files.size(path) + " bytes; the limit is 1 MiB"));
            }
            String text = Checks.text("it", Files.readString(path));
            return text.isEmpty() ? end : end.withResult(new AttemptEnd.Written(text, null));
        } catch (CharacterCodingException binary) {
            return end.withResult(AttemptEnd.Written.refused("it is not UTF-8 text"));
        } catch (InvalidInputException refused) {
            return end.withResult(AttemptEnd.Written.refused(refused.getMessage()));
        } catch (IOException unreadable) {
            return end.withResult(AttemptEnd.Written.refused("it cannot be read: " + FileErrors.reason(unreadable)));
        }
    }
}
