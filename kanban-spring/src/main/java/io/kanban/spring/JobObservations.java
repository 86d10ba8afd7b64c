package io.kanban.spring;

import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.internal.model.Definition;
import io.kanban.worker.Outcome;
import io.kanban.worker.TaskContext;
import io.kanban.worker.WorkerListener;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * The observations {@code kanban.enqueue} and {@code kanban.job}. The trace goes from one to the other in the task's
 * variables, under the names that OpenTelemetry uses for a child process, so a command that the dispatcher runs gets it
 * too.
 */
final class JobObservations implements WorkerListener {
    private static final String NONE = "none";
    private static final ThreadLocal<Observation.Scope> RUNNING = new ThreadLocal<>();

    private final ObservationRegistry registry;

    JobObservations(ObservationRegistry registry) {
        this.registry = registry;
    }

    <T> T enqueue(List<NewTask> tasks, Function<List<NewTask>, T> create) {
        if (tasks.isEmpty()) {
            return create.apply(tasks);
        }
        Map<String, String> trace = new HashMap<>();
        SenderContext<Map<String, String>> context =
                new SenderContext<>((carrier, header, value) -> trace.put(variable(header), value), Kind.PRODUCER);
        context.setCarrier(trace);
        String type = tasks.get(0).type().orElse(NONE);
        return Objects.requireNonNull(Observation.createNotStarted("kanban.enqueue", () -> context, registry)
                .contextualName("enqueue " + type)
                .lowCardinalityKeyValue("type", type)
                .observe(() -> create.apply(withTrace(tasks, trace))));
    }

    @Override
    public void jobStarted(TaskContext job) {
        Task task = job.task();
        ReceiverContext<Map<String, String>> context =
                new ReceiverContext<>((variables, header) -> variables.get(variable(header)), Kind.CONSUMER);
        context.setCarrier(task.env());
        String type = task.type().orElse(NONE);
        RUNNING.set(Observation.createNotStarted("kanban.job", () -> context, registry)
                .contextualName("job " + type)
                .lowCardinalityKeyValue("type", type)
                .lowCardinalityKeyValue("lane", task.lane())
                .lowCardinalityKeyValue("outcome", NONE)
                .highCardinalityKeyValue("task", Long.toString(task.id()))
                .start()
                .openScope());
    }

    @Override
    public void jobEnded(TaskContext job, Outcome outcome, Duration duration) {
        Observation.Scope scope = RUNNING.get();
        RUNNING.remove();
        Observation observation = scope.getCurrentObservation();
        scope.close();
        outcome.cause().ifPresent(observation::error);
        observation.lowCardinalityKeyValue("outcome", outcome.kind()).stop();
    }

    private static List<NewTask> withTrace(List<NewTask> tasks, Map<String, String> trace) {
        trace.keySet().retainAll(Definition.TRACE_VARIABLES);
        if (trace.isEmpty()) {
            return tasks;
        }
        return tasks.stream()
                .map(task -> {
                    NewTask.Builder traced = task.toBuilder();
                    trace.forEach(traced::env);
                    return traced.build();
                })
                .toList();
    }

    private static String variable(String header) {
        return header.toUpperCase(Locale.ROOT);
    }
}
