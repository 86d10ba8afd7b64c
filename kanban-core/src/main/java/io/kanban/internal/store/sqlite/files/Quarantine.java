package io.kanban.internal.store.sqlite.files;

import io.kanban.BoardDamagedException;
import io.kanban.internal.files.FileSync;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The marker that stops every process from using a damaged board, until a repair removes it. */
public final class Quarantine {
    private static final String UNRECORDED = "damage was found earlier";

    private Quarantine() {}

    /** What was found, if the board is in quarantine. */
    public static Optional<String> reason(BoardFiles files) {
        if (!files.quarantine().toFile().exists()) {
            return Optional.empty();
        }
        return Optional.of(line(files, 0).orElse(UNRECORDED));
    }

    /** Where the files were copied when the present quarantine began. */
    public static Optional<Path> evidence(BoardFiles files) {
        return evidenceDirectory(files).filter(Files::isDirectory);
    }

    /** Lets every process use the board again. The evidence stays. */
    public static void clear(BoardFiles files) {
        try {
            if (Files.deleteIfExists(files.quarantine())) {
                FileSync.sync(files.directory());
            }
        } catch (IOException failed) {
            throw SqliteErrors.of(files, failed);
        }
    }

    /** Raises the marker if there is a reason, and keeps whatever evidence has not been kept yet. */
    public static void record(BoardFiles files, FileIntegrityGuard guard, @Nullable String reason) {
        try {
            boolean first = reason != null && mark(files, reason);
            Optional<Path> directory = evidenceDirectory(files);
            // What a deleted file held survives only in the processes that have it open.
            if (directory.isPresent() && (first || guard.displacedFile() != null)) {
                guard.copyTo(first ? directory.get() : directory.get().resolve("in-use"));
            }
        } catch (IOException failed) {
            // Without the marker, each process finds the damage for itself.
            LoggerFactory.getLogger(Quarantine.class)
                    .warn("could not record the damage to {}: {}", files.directory(), failed.toString());
        }
    }

    /** Returns whether this call raised the marker. */
    private static boolean mark(BoardFiles files, String reason) throws IOException {
        if (!BoardFiles.createPrivateFile(files.quarantine())) {
            return false;
        }
        String stamp = DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss.SSS'Z'", Locale.ROOT)
                .format(Instant.now().atOffset(ZoneOffset.UTC));
        try (FileOutputStream out = new FileOutputStream(files.quarantine().toFile())) {
            out.write((reason.replaceAll("\\R", " ") + "\n" + stamp + "\n").getBytes(StandardCharsets.UTF_8));
            out.getFD().sync();
        }
        FileSync.sync(files.directory());
        return true;
    }

    private static Optional<Path> evidenceDirectory(BoardFiles files) {
        return line(files, 1).filter(stamp -> stamp.matches("[0-9][0-9TZ.]+")).map(files.evidence()::resolve);
    }

    public static BoardDamagedException error(BoardFiles files, String reason, @Nullable Throwable cause) {
        return new BoardDamagedException(
                "damaged", "the board at " + files.directory() + " is damaged: " + reason, hint(files), cause);
    }

    public static String hint(BoardFiles files) {
        return "Run `" + files.command("doctor") + "` to see what is wrong and how to repair it.";
    }

    private static Optional<String> line(BoardFiles files, int index) {
        try {
            String text = new String(Files.readAllBytes(files.quarantine()), StandardCharsets.UTF_8);
            return text.lines().skip(index).findFirst().filter(line -> !line.isBlank());
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }
}
