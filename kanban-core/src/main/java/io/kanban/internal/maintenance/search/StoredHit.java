package io.kanban.internal.maintenance.search;

import io.kanban.SearchHit;
import io.kanban.Task;
import io.kanban.Tasks;
import java.lang.ref.SoftReference;

/** A match. All the matches of a search may hold more text than the heap, so a task can be dropped and read again. */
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
