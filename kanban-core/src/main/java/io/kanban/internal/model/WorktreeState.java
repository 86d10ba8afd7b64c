package io.kanban.internal.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A task's worktree at one moment. The board keeps one in an event after each attempt, for the other hosts.
 *
 * @param repository git's common directory
 * @param target the branch that the work started from, if it started from one
 * @param uncommitted the first few of the paths that differ from {@code head}
 */
public record WorktreeState(
        String path,
        String repository,
        String branch,
        String base,
        @Nullable String target,
        String head,
        List<String> uncommitted) {
    public static final String EVENT = "worktree";

    public static WorktreeState of(Map<String, Object> data) {
        return new WorktreeState(
                String.valueOf(data.get("path")),
                String.valueOf(data.get("repository")),
                String.valueOf(data.get("branch")),
                String.valueOf(data.get("base")),
                (String) data.get("target"),
                String.valueOf(data.get("head")),
                data.getOrDefault("uncommitted", "").toString().lines().toList());
    }

    public Map<String, Object> eventData() {
        Map<String, Object> data = new HashMap<>(
                Map.of("path", path, "repository", repository, "branch", branch, "base", base, "head", head));
        if (target != null) {
            data.put("target", target);
        }
        if (!uncommitted.isEmpty()) {
            data.put("uncommitted", String.join("\n", uncommitted));
        }
        return data;
    }
}
