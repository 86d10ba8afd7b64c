package io.kanban.internal.model;

import io.kanban.ConflictException;
import io.kanban.CreatedTask;
import java.lang.reflect.Proxy;
import java.util.Optional;

/** The answer to a create whose task cannot be read. It gives what is known, and refuses to make up the rest. */
public final class UnreadableTask {
    private UnreadableTask() {}

    /** The key belongs to a task that is newer than the caller's snapshot. */
    public static CreatedTask newerThanSnapshot(String key) {
        return of(key, true, "it was created after your transaction began");
    }

    /** The task has not reached the board yet. */
    public static CreatedTask inOutbox(String key) {
        return of(key, false, "it is in the outbox");
    }

    private static CreatedTask of(String key, boolean existed, String reason) {
        return (CreatedTask) Proxy.newProxyInstance(
                CreatedTask.class.getClassLoader(), new Class<?>[] {CreatedTask.class}, (self, method, arguments) -> {
                    if (existed && method.getName().equals("created")) {
                        return false;
                    }
                    return switch (method.getName()) {
                        case "key" -> Optional.of(key);
                        case "toString" -> "task '" + key + "'";
                        case "hashCode" -> System.identityHashCode(self);
                        case "equals" -> self == arguments[0];
                        default ->
                            throw new ConflictException(
                                    "not_readable_yet",
                                    "task '" + key + "' cannot be read yet: " + reason,
                                    "Keep its key, and look it up after the commit.");
                    };
                });
    }
}
