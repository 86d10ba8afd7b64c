package io.kanban.internal.store.dao;

import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.TaskColumns;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stores an edited task's definition. The columns follow from the list of fields, so the SQL is built here. */
public final class DefinitionWriter {
    private DefinitionWriter() {}

    public static void update(Transaction transaction, TaskRow task) {
        Map<String, @Nullable Object> values =
                TaskColumns.of(transaction.format()).definition(task);
        String assignments =
                values.keySet().stream().map(column -> column + " = :" + column).collect(Collectors.joining(", "));
        transaction
                .handle()
                .createUpdate("UPDATE tasks SET " + assignments + " WHERE id = :id")
                .bindMap(values)
                .bind("id", task.id)
                .execute();
    }
}
