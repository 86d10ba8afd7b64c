package io.kanban.spring;

import io.kanban.CreatedTask;
import io.kanban.NewTask;
import io.kanban.worker.JobType;
import io.kanban.worker.Worker;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Adds work for the {@link KanbanJob} methods. Inside a transaction, the work exists only if that commits. So it is with
 * {@code create}, {@code createAll} and {@code signal} of the {@link io.kanban.Board} bean.
 */
public final class Jobs {
    private final TaskEnqueuer enqueuer;
    private final PayloadMapper payloads;
    private final Supplier<Worker.Builder> worker;

    Jobs(TaskEnqueuer enqueuer, PayloadMapper payloads, Supplier<Worker.Builder> worker) {
        this.enqueuer = enqueuer;
        this.payloads = payloads;
        this.worker = worker;
    }

    /** Creates a task of this type, with default settings. */
    public CreatedTask enqueue(String type, Object payload) {
        return enqueue(task(type, payload).build());
    }

    /** Creates the task. If its key exists, that task is returned unchanged. */
    public CreatedTask enqueue(NewTask task) {
        return enqueuer.create(task);
    }

    /** Starts a task of this type, to be given a key, a lane, a start time and so on. It also suits {@code job.spawn}. */
    public NewTask.Builder task(String type, Object payload) {
        return JobType.of(type, payloads.codec(Object.class)).task(payload);
    }

    /** Sends a signal to the task with this key, or with this id if the text is all digits. */
    public void signal(String idOrKey, String name, @Nullable String payload) {
        enqueuer.signal(idOrKey, name, payload);
    }

    /**
     * A worker with the application's handlers and settings. A test sets {@code kanban.worker.enabled=false}, and calls
     * {@link Worker.Builder#runReady()} on this. It relays the outbox first, so call it again after each enqueue.
     */
    public Worker.Builder worker() {
        return worker.get();
    }
}
