package io.kanban.internal.maintenance.backup;

import io.kanban.internal.files.FileSync;
import io.kanban.internal.maintenance.search.SearchIndex;
import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.Quarantine;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the files of a board that nobody has open with those of a restored one. That takes several renames, so the
 * board is in quarantine until the last is done. A crash therefore leaves a board that reports the unfinished restore,
 * and never a database in use with the other one's WAL.
 */
final class BoardSwap {
    static final String INTERRUPTED = "a restore was interrupted; run it again";

    private final BoardFiles board;

    BoardSwap(BoardFiles board) {
        this.board = board;
    }

    /** The boards that earlier restores replaced, oldest first. */
    List<Path> replacedBoards() {
        return FileOperations.list(board.directory().resolve("replaced"));
    }

    /** Returns where the old board is kept, if there was one. */
    Optional<Path> install(BoardFiles prepared, long now) throws IOException {
        SearchIndex.discard(board.directory());
        String earlier = Files.exists(board.quarantine())
                ? new String(Files.readAllBytes(board.quarantine()), StandardCharsets.UTF_8)
                : null;
        // Only the first line, the reason, is replaced. The other lines say where the evidence is.
        mark(board, earlier == null ? INTERRUPTED + "\n" : earlier.replaceFirst(".*", INTERRUPTED));
        Path attachments = board.boardLocation().attachments();
        Optional<Path> kept =
                board.exists() || Files.exists(attachments) ? Optional.of(keep(now, earlier)) : Optional.empty();
        if (kept.isPresent() && Files.exists(attachments)) {
            Files.move(attachments, new BoardFiles(kept.get()).boardLocation().attachments());
            FileSync.sync(kept.get());
        }
        Files.move(prepared.boardLocation().attachments(), attachments, StandardCopyOption.ATOMIC_MOVE);
        for (Path sidecar : List.of(board.wal(), board.shm(), board.journal())) {
            Files.deleteIfExists(sidecar);
        }
        FileSync.sync(prepared.database());
        Files.move(prepared.database(), board.database(), StandardCopyOption.ATOMIC_MOVE);
        board.complete();
        Quarantine.clear(board);
        return kept;
    }

    /** Keeps the old board in a new directory. The files are linked and not moved, so a crash cannot separate them. */
    private Path keep(long now, @Nullable String quarantine) throws IOException {
        Path folder = FileOperations.createPrivateDirectories(board.directory().resolve("replaced"));
        Path kept = folder.resolve(FileOperations.stamp(now));
        for (int i = 2; Files.exists(kept); i++) {
            kept = folder.resolve(FileOperations.stamp(now) + "-" + i);
        }
        FileOperations.createPrivateDirectories(kept);
        for (Path file : List.of(board.database(), board.wal(), board.journal())) {
            if (Files.exists(file)) {
                link(file, kept.resolve(file.getFileName()));
            }
        }
        if (quarantine != null) {
            mark(new BoardFiles(kept), quarantine);
        }
        FileOperations.createPrivateFile(new BoardFiles(kept).marker());
        FileSync.sync(kept);
        FileSync.sync(folder);
        return kept;
    }

    private static void mark(BoardFiles files, String text) throws IOException {
        FileOperations.writeDurably(files.quarantine(), text.getBytes(StandardCharsets.UTF_8));
    }

    private static void link(Path file, Path name) throws IOException {
        try {
            Files.createLink(name, file.toRealPath());
        } catch (IOException | UnsupportedOperationException noHardLinks) {
            FileSync.sync(Files.copy(file, name));
        }
    }
}
