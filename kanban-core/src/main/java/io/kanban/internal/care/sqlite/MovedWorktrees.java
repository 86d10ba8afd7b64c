package io.kanban.internal.care.sqlite;

import io.kanban.internal.process.NumberedFiles;
import io.kanban.internal.process.WorktreeLink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Points a moved board's worktrees at the repositories that moved with it, and those back at the worktrees. */
final class MovedWorktrees {
    private static final String RECORD = ".workspace";
    private static final String REPOSITORY = "repository ";

    private MovedWorktrees() {}

    static void reconnect(Path workspaces, List<FolderMove> moves) throws IOException {
        for (long taskId : NumberedFiles.in(workspaces, RECORD)) {
            renameRepository(workspaces.resolve(taskId + RECORD), moves);
            Optional<WorktreeLink> link = WorktreeLink.of(workspaces.resolve(Long.toString(taskId)));
            if (link.isPresent()) {
                Path gitDirectory = FolderMove.follow(moves, link.get().gitDirectory());
                if (!gitDirectory.equals(link.get().gitDirectory())
                        || link.get().otherOwner().isEmpty()) {
                    new WorktreeLink(link.get().worktree(), gitDirectory).write();
                }
            }
        }
    }

    /** The record is a field file, as docs/dispatcher-files.md describes. */
    private static void renameRepository(Path record, List<FolderMove> moves) throws IOException {
        List<String> before = List.of(Files.readString(record).split("\n"));
        List<String> after = new ArrayList<>(before);
        after.replaceAll(line -> line.startsWith(REPOSITORY + "/")
                ? REPOSITORY + encode(FolderMove.follow(moves, decode(line.substring(REPOSITORY.length()))))
                : line);
        if (!after.equals(before)) {
            Path draft = Files.createTempFile(record.resolveSibling(""), ".moved-", ".tmp");
            Files.move(Files.write(draft, after), record, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private static Path decode(String value) {
        return Path.of(value.replace("%0A", "\n").replace("%25", "%"));
    }

    private static String encode(Path path) {
        return path.toString().replace("%", "%25").replace("\n", "%0A");
    }
}
