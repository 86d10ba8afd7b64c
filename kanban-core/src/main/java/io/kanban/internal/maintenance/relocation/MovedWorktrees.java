package io.kanban.internal.maintenance.relocation;

import io.kanban.internal.process.FieldFile;
import io.kanban.internal.process.NumberedFiles;
import io.kanban.internal.process.WorktreeLink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Repairs the links between a moved board's git worktrees and their repositories. Each side stores the other's
 * absolute path, so both have to be rewritten.
 */
final class MovedWorktrees {
    private static final String RECORD = ".workspace";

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

    private static void renameRepository(Path record, List<FolderMove> moves) throws IOException {
        FieldFile file = new FieldFile(record, "kanban-workspace");
        Map<String, String> before = file.read().orElse(Map.of());
        Map<String, String> after = new HashMap<>(before);
        after.computeIfPresent(
                "repository",
                (name, path) -> FolderMove.follow(moves, Path.of(path)).toString());
        if (!after.equals(before)) {
            file.write(after, true);
        }
    }
}
