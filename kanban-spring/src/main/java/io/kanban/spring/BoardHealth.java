package io.kanban.spring;

import io.kanban.KanbanException;
import io.kanban.Stats;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What the health endpoint says. Failed tasks do not make it down: a restart would not mend them. */
record BoardHealth(boolean up, Map<String, Object> details) {
    static BoardHealth of(BoardSetup setup, WorkerLifecycle worker) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("board", setup.board().location());
        // The worker knows of an outage at once, while a call would first wait it out.
        Optional<KanbanException> problem = worker.failure();
        if (problem.isEmpty()) {
            try {
                Stats stats = setup.board().stats();
                stats.counts().forEach((status, count) -> details.put(status.toString(), count));
                stats.oldestReadyAge().ifPresent(age -> details.put("oldest_ready_seconds", age.toSeconds()));
                setup.outbox().ifPresent(outbox -> details.put("outbox_refused", outbox.refused()));
            } catch (KanbanException failed) {
                problem = Optional.of(failed);
            }
        }
        problem.ifPresent(failed -> details.put("error", String.valueOf(failed.getMessage())));
        return new BoardHealth(problem.isEmpty(), details);
    }
}
