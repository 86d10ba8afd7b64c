package io.kanban.internal.care.sqlite;

import io.kanban.internal.process.OwnerOnly;
import io.kanban.internal.store.sqlite.BoardFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/**
 * The file {@code board.place}, which says where the board was when its stored directories were last right.
 *
 * @param board the real path of the board's directory
 * @param parentInode tells whether the folder around the board came along, or is still at the old path
 * @param databaseInode changes with a restore, which may bring back directories from before a move
 * @param formerProjects the folders that the project was in before
 */
record BoardPlace(Path board, String parentInode, String databaseInode, List<Path> formerProjects) {
    private static final String NAME = "board.place";

    static BoardPlace of(Path board, List<Path> formerProjects) throws IOException {
        return new BoardPlace(
                board, inode(board.resolve("..")), inode(new BoardFiles(board).database()), formerProjects);
    }

    static String inode(Path path) throws IOException {
        return String.valueOf(Files.getAttribute(path, "unix:ino"));
    }

    /** Empty for a board that only release 1 has opened, and if the file is garbled. */
    static Optional<BoardPlace> read(Path directory) throws IOException {
        Properties fields = new Properties();
        try (InputStream in = Files.newInputStream(directory.resolve(NAME))) {
            fields.load(in);
            List<Path> formerProjects = new ArrayList<>();
            while (fields.containsKey("former." + formerProjects.size())) {
                formerProjects.add(Path.of(fields.getProperty("former." + formerProjects.size())));
            }
            return Optional.of(new BoardPlace(
                            Path.of(fields.getProperty("board", "")),
                            fields.getProperty("parent-inode", ""),
                            fields.getProperty("database-inode", ""),
                            formerProjects))
                    .filter(place -> place.board.isAbsolute());
        } catch (NoSuchFileException | IllegalArgumentException unknown) {
            return Optional.empty();
        }
    }

    void write() throws IOException {
        Properties fields = new Properties();
        fields.setProperty("board", board.toString());
        fields.setProperty("parent-inode", parentInode);
        fields.setProperty("database-inode", databaseInode);
        for (int i = 0; i < formerProjects.size(); i++) {
            fields.setProperty("former." + i, formerProjects.get(i).toString());
        }
        Path draft = Files.createTempFile(board, NAME, ".tmp", OwnerOnly.FILE);
        try {
            try (OutputStream out = Files.newOutputStream(draft)) {
                fields.store(out, "kanban-place 1");
            }
            Files.move(draft, board.resolve(NAME), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
