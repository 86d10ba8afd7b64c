package io.kanban.internal.outbox;

import io.kanban.NewTask;
import io.kanban.internal.model.Definition;
import io.kanban.internal.store.DefinitionJson;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one row of the outbox says: either tasks to create together, or a signal. It is stored as a JSON array of
 * strings, whose first says which. A later release must still read it.
 */
record OutboxMessage(List<NewTask> tasks, @Nullable Signal signal) {
    private static final String TASKS = "tasks";
    private static final String SIGNAL = "signal";

    record Signal(String task, String name, @Nullable String payload) {}

    String encode() {
        List<String> parts = new ArrayList<>();
        if (signal == null) {
            parts.add(TASKS);
            tasks.forEach(task -> parts.add(DefinitionJson.encode(Definition.of(task))));
        } else {
            parts.addAll(List.of(SIGNAL, signal.task(), signal.name()));
            if (signal.payload() != null) {
                parts.add(signal.payload());
            }
        }
        return Objects.requireNonNull(FlatJson.array(parts));
    }

    static OutboxMessage decode(String content) {
        List<String> parts = FlatJson.readArray(content);
        if (parts.size() >= 3 && parts.get(0).equals(SIGNAL)) {
            return new OutboxMessage(
                    List.of(), new Signal(parts.get(1), parts.get(2), parts.size() > 3 ? parts.get(3) : null));
        } else if (parts.isEmpty() || !parts.get(0).equals(TASKS)) {
            throw Checks.invalid("the row holds neither tasks nor a signal");
        }
        return new OutboxMessage(
                parts.stream()
                        .skip(1)
                        .map(json -> DefinitionJson.decode(json).toNewTask())
                        .toList(),
                null);
    }
}
