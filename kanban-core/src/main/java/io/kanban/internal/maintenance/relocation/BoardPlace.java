package io.kanban.internal.maintenance.relocation;

import io.kanban.internal.process.FieldFile;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The file {@code board.place}, which says where the board was when its stored directories were last right.
 *
 * @param board the real path of the board's directory
 * @param parentInode tells whether the folder around the board came along, or is still at the old path
 * @param databaseInode changes with a restore, which may bring back directories from before a move
 * @param formerProjects the folders that the project was in before
 */
record BoardPlace(Path board, String parentInode, String databaseInode, List<Path> formerProjects) {
    static BoardPlace of(Path board, List<Path> formerProjects) throws IOException {
        return new BoardPlace(
                board, inode(board.resolve("..")), inode(new BoardFiles(board).database()), formerProjects);
    }

    static String inode(Path path) throws IOException {
        return String.valueOf(Files.getAttribute(path, "unix:ino"));
    }

    /** Empty for a board that only release 1 has opened, and if the file is garbled or another user's. */
    static Optional<BoardPlace> read(Path directory) throws IOException {
        List<Path> formerProjects = new ArrayList<>();
        try {
            Map<String, String> fields = file(directory).read().orElse(Map.of());
            for (String former; (former = fields.get("former-" + formerProjects.size())) != null; ) {
                formerProjects.add(Path.of(former));
            }
            return Optional.of(new BoardPlace(
                            Path.of(fields.getOrDefault("board", "")),
                            fields.getOrDefault("parent-inode", ""),
                            fields.getOrDefault("database-inode", ""),
                            formerProjects))
                    .filter(place -> place.board.isAbsolute());
        } catch (InvalidPathException | AccessDeniedException unusable) {
            return Optional.empty();
        }
    }

    /** Every command asks this, and a record's own {@code equals} would generate a dozen classes at its start. */
    boolean isSameAs(BoardPlace other) {
        return board.equals(other.board)
                && parentInode.equals(other.parentInode)
                && databaseInode.equals(other.databaseInode);
    }

    void write() throws IOException {
        Map<String, String> fields = new HashMap<>(
                Map.of("board", board.toString(), "parent-inode", parentInode, "database-inode", databaseInode));
        for (int i = 0; i < formerProjects.size(); i++) {
            fields.put("former-" + i, formerProjects.get(i).toString());
        }
        file(board).write(fields, false);
    }

    private static FieldFile file(Path directory) {
        return new FieldFile(directory.resolve("board.place"), "kanban-place");
    }
}
