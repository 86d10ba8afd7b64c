package io.kanban.internal.engine.context;

import io.kanban.internal.model.RunRow;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which tasks a lingering run holds back, from one claim to the next, so that no walk of the graph is
 * repeated. It is emptied when the set of lingering runs changes.
 */
public final class HoldCache {
    private static final int MOST_FINDINGS = 250_000;

    private Set<String> tokens = Set.of();
    private Map<Long, Finding> findings = Map.of();

    /**
     * Why a task is held back.
     *
     * @param owner the task whose run lingers
     * @param parent the parent through which it holds the task back, or the owner if the run is the task's own
     */
    public record Hold(long owner, long parent) {}

    /** What a walk found above one version of a task. A null hold means nothing. */
    public record Finding(long version, @Nullable Hold hold) {}

    public synchronized Map<Long, Finding> findingsFor(Collection<RunRow> runs) {
        Set<String> current = runs.stream().map(run -> run.token).collect(Collectors.toSet());
        if (!current.equals(tokens) || findings.size() > MOST_FINDINGS) {
            tokens = current;
            findings = new ConcurrentHashMap<>();
        }
        return findings;
    }
}
