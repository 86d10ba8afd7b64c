package io.kanban.internal.engine.runs;

import io.kanban.Run;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.dao.EventReader;
import io.kanban.internal.store.dao.RunDao;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps the results of earlier runs. A task stores only one result, so before a move clears or replaces it, it is
 * copied into that move's event, with the number of the run that gave it.
 */
public final class EarlierResults {
    private static final String RESULT = "earlier_result";
    private static final String RUN = "earlier_run";

    private EarlierResults() {}

    /** Returns what the move's event must carry. A result that no run gave also becomes a comment, to stay in sight. */
    public static Map<String, Object> keep(WriteContext write, TaskRow task) {
        Map<String, Object> details = new HashMap<>();
        String result = task.result;
        if (result != null) {
            details.put(RESULT, result);
            write.transaction.eventBuffer().writeEvents(); // The completion may share this transaction.
            Optional<Long> run = new EventReader(write.transaction).runOfLastCompletion(task.id);
            if (run.isPresent()) {
                details.put(RUN, run.get());
            } else {
                write.comment(task.id, "Earlier result:\n" + result);
            }
        }
        return details;
    }

    /** The task's runs, each with the result that it gave. */
    public static List<Run> runsOf(ReadContext context, TaskRow task) {
        List<RunRow> runs = context.transaction.dao(RunDao.class).ofTask(task.id);
        Map<Long, String> results = new HashMap<>();
        if (runs.stream().anyMatch(run -> RunOutcome.COMPLETED.text().equals(run.outcome))) {
            EventReader events = new EventReader(context.transaction);
            String current = task.result;
            if (current != null) {
                events.runOfLastCompletion(task.id).ifPresent(run -> results.put(run, current));
            }
            for (Map<String, Object> data : events.dataWithField(task.id, RUN)) {
                if (data.get(RUN) instanceof Long run && data.get(RESULT) instanceof String result) {
                    results.put(run, result);
                }
            }
        }
        return runs.stream()
                .map(run -> context.view(run, results.get((long) run.number)))
                .toList();
    }
}
