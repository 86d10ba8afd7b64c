package io.kanban.internal.workspace;

import io.kanban.internal.process.FieldFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file beside a workspace that shows that kanban made it. It is written before the workspace is created.
 *
 * @param worktree null for a scratch directory
 * @param ready false while a worktree is being made, when no worker has seen it
 */
record WorkspaceMarker(@Nullable Worktree worktree, boolean ready) {
    static final String SUFFIX = ".workspace";

    /**
     * Where a worktree came from.
     *
     * @param repository git's common directory
     * @param base the commit at which the branch began
     */
    record Worktree(Path repository, String branch, String base) {
        String ref() {
            return "refs/heads/" + branch;
        }
    }

    static FieldFile file(Path workspaces, long taskId) {
        return new FieldFile(workspaces.resolve(taskId + SUFFIX), "kanban-workspace");
    }

    static Optional<WorkspaceMarker> read(Path workspaces, long taskId) throws IOException {
        return file(workspaces, taskId).read().map(fields -> {
            Worktree worktree = "scratch".equals(fields.get("kind"))
                    ? null
                    : new Worktree(
                            Path.of(fields.getOrDefault("repository", "")),
                            fields.getOrDefault("branch", ""),
                            fields.getOrDefault("base", ""));
            return new WorkspaceMarker(worktree, !"false".equals(fields.get("ready")));
        });
    }

    void write(Path workspaces, long taskId) throws IOException {
        Map<String, String> fields = new HashMap<>();
        fields.put("kind", worktree == null ? "scratch" : "worktree");
        fields.put("ready", Boolean.toString(ready));
        if (worktree != null) {
            fields.put("repository", worktree.repository().toString());
            fields.put("branch", worktree.branch());
            fields.put("base", worktree.base());
        }
        file(workspaces, taskId).write(fields, true);
    }
}
