package io.kanban.internal.maintenance.gc;

import io.kanban.BoardUnusableException;
import io.kanban.Cleanup;
import io.kanban.TryLaterException;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.workspace.WorkspaceCollector;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.function.Supplier;

/**
 * Removes old workspaces and then old tasks. Workspaces go first, because a task stays for as long as it has one. The
 * workspace of a task that stays for another reason is left alone.
 */
public final class FullCleanup {
    /** Removes the old tasks that have no workspace. A preview is told which workspaces to count as gone. */
    public interface TaskCleanup {
        Cleanup run(boolean dryRun, LongPredicate workspaceGoes);
    }

    private record Totals(
            long tasks,
            long runs,
            long events,
            long workspaces,
            long fileBytes,
            long databaseBytes,
            boolean scrubbed,
            Map<Long, String> kept,
            List<String> warnings)
            implements Cleanup {}

    private FullCleanup() {}

    public static Cleanup run(
            WorkspaceCollector workspaces, TaskCleanup tasks, Duration olderThan, boolean filtered, boolean dryRun) {
        Set<Long> freed = new HashSet<>();
        Map<Long, String> reasons = new HashMap<>();
        Supplier<LongPredicate> stayAnyway = () -> {
            // The preview asks about the workspace of each task that is old and matches the filter, and of no other.
            Set<Long> asked = new HashSet<>();
            LongPredicate allGo = id -> {
                asked.add(id);
                return true;
            };
            reasons.putAll(tasks.run(true, allGo).kept());
            return id -> reasons.containsKey(id) || (filtered && !asked.contains(id));
        };
        try {
            for (WorkspaceCollector.Verdict verdict : workspaces.collect(olderThan, dryRun, stayAnyway)) {
                if (verdict.keptBecause() == null) {
                    freed.add(verdict.taskId());
                } else {
                    reasons.put(verdict.taskId(), "its workspace is kept, because " + verdict.keptBecause());
                }
            }
        } catch (IOException failed) {
            throw new BoardUnusableException("io_error", FileErrors.describe(failed), null, failed);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new TryLaterException("interrupted", "gc was interrupted", null, interrupted);
        }
        Cleanup rest = tasks.run(dryRun, id -> dryRun && freed.contains(id));
        Map<Long, String> kept = new TreeMap<>(rest.kept());
        kept.replaceAll(reasons::getOrDefault);
        return new Totals(
                rest.tasks(),
                rest.runs(),
                rest.events(),
                freed.size(),
                rest.fileBytes(),
                rest.databaseBytes(),
                rest.scrubbed(),
                Collections.unmodifiableMap(kept),
                rest.warnings());
    }
}
