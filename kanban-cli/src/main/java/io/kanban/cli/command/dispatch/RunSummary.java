package io.kanban.cli.command.dispatch;

import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.cli.framework.CommandContext;
import io.kanban.format.ExitCode;
import io.kanban.format.json.BoardJson;
import io.kanban.format.json.Json;
import io.kanban.format.text.SafeText;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The tasks that a dispatcher ran, for the summary of {@code --until-idle}. */
final class RunSummary {
    private final Map<Long, TaskStatus> statuses = new ConcurrentHashMap<>();

    void add(Task task) {
        statuses.put(task.id(), task.status());
    }

    /** Prints the summary, and returns the exit code. */
    int report(CommandContext call) {
        Map<TaskStatus, Long> counts = new EnumMap<>(TaskStatus.class);
        List<Long> unsuccessful = new ArrayList<>();
        List<Long> suspended = new ArrayList<>();
        new TreeMap<>(statuses).forEach((id, seen) -> {
            // Another claimer or a person may have moved it on since.
            Optional<Task> now =
                    succeeded(seen) ? Optional.empty() : call.board().tasks().find(id.toString());
            TaskStatus status = now.map(Task::status).orElse(seen);
            counts.merge(status, 1L, Long::sum);
            if (now.filter(Task::suspended).isPresent()) {
                suspended.add(id);
            } else if (!succeeded(status)) {
                unsuccessful.add(id);
            }
        });
        if (call.json()) {
            call.out().json(out -> {
                out.writeStartObject().writeNumberProperty("ran", statuses.size());
                BoardJson.counts(out, counts);
                Json.ids(out, "unsuccessful", unsuccessful);
                Json.ids(out, "suspended", suspended);
                out.writeEndObject();
            });
        } else {
            call.err()
                    .line(
                            statuses.isEmpty()
                                    ? "Nothing to run."
                                    : "Ran "
                                            + SafeText.counts(counts, call.err().style())
                                            + (suspended.isEmpty() ? "" : " (" + suspended.size() + " suspended)")
                                            + (unsuccessful.isEmpty() ? "" : ". See `kanban report`."));
        }
        return unsuccessful.isEmpty() && suspended.isEmpty() ? ExitCode.OK : ExitCode.NOT_ALL_WELL;
    }

    private static boolean succeeded(TaskStatus status) {
        return status == TaskStatus.DONE || status == TaskStatus.REVIEW;
    }
}
