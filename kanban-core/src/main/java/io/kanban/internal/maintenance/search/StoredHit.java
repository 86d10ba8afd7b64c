package io.kanban.internal.maintenance.search;

import io.kanban.SearchHit;
import io.kanban.Task;
import io.kanban.Tasks;
import java.lang.ref.SoftReference;

/**
 * One result of a search. The tasks of all the results together may not fit in memory, so each is held by a soft
 * reference, and read from the board again if the JVM has dropped it.
 */
final class StoredHit implements SearchHit {
    private final Tasks tasks;
    private final long id;
    private final SoftReference<Task> kept;
    private final String snippet;

    StoredHit(Tasks tasks, Task task) {
        this(tasks, task.id(), new SoftReference<>(task), task.title());
    }

    private StoredHit(Tasks tasks, long id, SoftReference<Task> kept, String snippet) {
        this.tasks = tasks;
        this.id = id;
        this.kept = kept;
        this.snippet = snippet;
    }

    long id() {
        return id;
    }

    StoredHit withSnippet(String text) {
        return new StoredHit(tasks, id, kept, text);
    }

    @Override
    public Task task() {
        Task task = kept.get();
        return task != null ? task : tasks.get(id);
    }

    @Override
    public String snippet() {
        return snippet;
    }

    @Override
    public String toString() {
        return "task " + id + ": " + snippet;
    }
}
