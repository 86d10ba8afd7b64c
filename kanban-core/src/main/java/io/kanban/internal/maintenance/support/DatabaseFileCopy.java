package io.kanban.internal.maintenance.support;

import io.kanban.ConflictException;
import io.kanban.internal.process.ChildProcesses;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Copies a board's database files as they lie, without SQLite, which would write to them. A child process does the
 * reading: closing the files here would drop the locks of any connection that this process has to them.
 */
public final class DatabaseFileCopy {
    private static final int TRIES = 3;

    private DatabaseFileCopy() {}

    /** Returns the copy's database, with any interrupted transaction rolled back. */
    public static Path of(BoardFiles source, Path directory) throws IOException {
        BoardFiles copy = new BoardFiles(FileOperations.createPrivateDirectories(directory));
        List<Path> originals = List.of(source.database(), source.wal(), source.journal());
        for (int tries = 0; tries < TRIES; tries++) {
            List<String> before = versions(originals);
            IOException failure = null;
            try {
                for (Path file : originals) {
                    copyFile(file, directory.resolve(file.getFileName()));
                }
            } catch (IOException failed) {
                failure = failed;
            }
            if (before.equals(versions(originals))) {
                if (failure != null) {
                    throw failure;
                }
                rollBack(copy);
                return copy.database();
            }
        }
        throw new ConflictException(
                "board_in_use",
                "cannot recover: the board at " + source.directory() + " keeps changing",
                "Stop what writes to it. For a copy of a sound board, use `" + source.command("backup FILE") + "`.");
    }

    private static List<String> versions(List<Path> files) throws IOException {
        List<String> versions = new ArrayList<>();
        for (Path file : files) {
            try {
                versions.add(Files.readAttributes(file, "size,lastModifiedTime,fileKey")
                        .toString());
            } catch (NoSuchFileException absent) {
                versions.add("");
            }
        }
        return versions;
    }

    /** With dd, because it goes on past a block that the disk cannot read, leaving zeros there. */
    private static void copyFile(Path file, Path copy) throws IOException {
        Files.deleteIfExists(copy);
        if (!Files.isRegularFile(file)) {
            return;
        }
        long length = Files.size(file);
        Process dd = ChildProcesses.start(new ProcessBuilder(
                        "dd",
                        "if=" + file,
                        "of=" + FileOperations.createPrivateFile(copy),
                        "bs=4096",
                        "conv=noerror,sync",
                        "count=" + (length / 4096 + 1))
                .redirectErrorStream(true));
        String said;
        try (InputStream output = dd.getInputStream()) {
            said = new String(output.readAllBytes(), StandardCharsets.UTF_8);
        }
        dd.onExit().join();
        if (Files.size(copy) < length) {
            throw new IOException(said.lines().findFirst().orElse("the copy of " + file + " is short"));
        }
        try (RandomAccessFile padded = new RandomAccessFile(copy.toFile(), "rw")) {
            padded.setLength(length);
        }
    }

    private static void rollBack(BoardFiles copy) {
        if (FileOperations.size(copy.journal()) > 0) {
            try (SideDatabase database = SideDatabase.open(copy.database())) {
                database.pragma("schema_version");
            } catch (SideDatabase.Failure failed) {
                if (!failed.isContent()) {
                    throw failed; // SQLite plays the journal back before it looks at the pages.
                }
            }
        }
    }
}
