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
 * @param ready false while the workspace is being made, when no worker has seen it
 */
record WorkspaceMarker(@Nullable Worktree worktree, Order order, boolean ready) {
    static final String SUFFIX = ".workspace";

    /**
     * Where a worktree came from.
     *
     * @param repository git's common directory
     */
    record Worktree(Path repository, String branch, Start start) {
        String ref() {
            return "refs/heads/" + branch;
        }

        /** Keeps the uncommitted work that a reviewer saw from git's garbage collection. */
        String reviewedRef() {
            return "refs/kanban/reviewed/" + branch;
        }

        String base() {
            return start.base();
        }
    }

    /**
     * Where a branch began.
     *
     * @param base the commit
     * @param target the local branch that the work belongs in, if there is one
     * @param sources the commits of other tasks that are in the base, separated by spaces
     */
    record Start(String base, @Nullable String target, String sources) {}

    /**
     * What was asked for when the workspace was made.
     *
     * @param kind such as {@code worktree:main}; empty if release 1 made the workspace
     * @param own false if the kind was the lane's
     * @param freshRetries how often the task had been told to forget its workspace
     */
    record Order(String kind, boolean own, int freshRetries) {}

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
                            new Start(
                                    fields.getOrDefault("base", ""),
                                    fields.get("target"),
                                    fields.getOrDefault("sources", "")));
            String retries = fields.getOrDefault("fresh", "");
            Order order = new Order(
                    fields.getOrDefault("asked", ""),
                    "true".equals(fields.get("own")),
                    retries.matches("\\d{1,9}") ? Integer.parseInt(retries) : 0);
            return new WorkspaceMarker(worktree, order, !"false".equals(fields.get("ready")));
        });
    }

    void write(Path workspaces, long taskId) throws IOException {
        Map<String, String> fields = new HashMap<>();
        fields.put("kind", worktree == null ? "scratch" : "worktree");
        fields.put("ready", Boolean.toString(ready));
        fields.put("asked", order.kind());
        fields.put("own", Boolean.toString(order.own()));
        fields.put("fresh", Integer.toString(order.freshRetries()));
        if (worktree != null) {
            fields.put("repository", worktree.repository().toString());
            fields.put("branch", worktree.branch());
            fields.put("base", worktree.base());
            fields.put("sources", worktree.start().sources());
            Optional.ofNullable(worktree.start().target()).ifPresent(target -> fields.put("target", target));
        }
        file(workspaces, taskId).write(fields, true);
    }
}
