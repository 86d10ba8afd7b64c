package io.kanban.worker;

import io.kanban.KanbanException;
import io.kanban.internal.worker.Throwables;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Tells each of a worker's listeners, and keeps their faults from the worker and from one another. */
final class Listeners implements WorkerListener {
    private final List<WorkerListener> all;

    Listeners(List<WorkerListener> all) {
        this.all = List.copyOf(all);
    }

    @Override
    public void jobStarted(TaskContext job) {
        tellAll(listener -> listener.jobStarted(job));
    }

    /** The last listener hears first, so that the scopes which they opened on this thread are closed in order. */
    @Override
    public void jobEnded(TaskContext job, Outcome outcome, Duration duration) {
        for (int i = all.size() - 1; i >= 0; i--) {
            tell(all.get(i), listener -> listener.jobEnded(job, outcome, duration));
        }
    }

    @Override
    public void problemBegan(KanbanException problem) {
        tellAll(listener -> listener.problemBegan(problem));
    }

    @Override
    public void problemEnded() {
        tellAll(WorkerListener::problemEnded);
    }

    @Override
    public void workerFailed(KanbanException reason) {
        tellAll(listener -> listener.workerFailed(reason));
    }

    private void tellAll(Consumer<WorkerListener> call) {
        all.forEach(listener -> tell(listener, call));
    }

    private static void tell(WorkerListener listener, Consumer<WorkerListener> call) {
        try {
            call.accept(listener);
        } catch (Throwable thrown) {
            Throwables.warn("The listener " + listener.getClass().getName() + " failed", thrown);
        }
    }
}
