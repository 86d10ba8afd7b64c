package io.kanban.internal.outbox;

import io.kanban.CreatedTask;
import io.kanban.NewTask;
import io.kanban.TransactionalTasks;
import io.kanban.internal.engine.arrivals.JoinedTasks;
import io.kanban.internal.engine.tasks.TaskCreator;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.UnreadableTask;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Writes one row of the outbox for each call. */
public final class OutboxTasks implements TransactionalTasks {
    private static final int MOST_CHARS = 16_000_000;

    /** Never the same twice and never less, so that a signal is relayed after the task that it was sent to. */
    private static final AtomicLong LAST_MICROS = new AtomicLong();

    private final Connection connection;

    public OutboxTasks(Connection connection) {
        this.connection = connection;
    }

    @Override
    public CreatedTask create(NewTask task) {
        Required.argument("task", task);
        return createAll(List.of(task)).get(0);
    }

    @Override
    public List<CreatedTask> createAll(List<NewTask> tasks) {
        Required.argument("tasks", tasks);
        String id = nextId();
        List<NewTask> keyed = new ArrayList<>();
        List<CreatedTask> answers = new ArrayList<>();
        for (NewTask task : tasks) {
            Definition definition = Definition.of(task).copy();
            if (definition.key == null) {
                definition.key = "outbox-" + id + "-" + keyed.size();
            }
            keyed.add(definition.toNewTask());
            answers.add(UnreadableTask.inOutbox(Objects.requireNonNull(TaskCreator.storedKey(definition))));
        }
        if (!keyed.isEmpty()) {
            write(id, new OutboxMessage(keyed, null));
        }
        return List.copyOf(answers);
    }

    @Override
    public void signal(String idOrKey, String name, @Nullable String payload) {
        JoinedTasks.checkSignal(idOrKey, name, payload);
        write(nextId(), new OutboxMessage(List.of(), new OutboxMessage.Signal(idOrKey, name, payload)));
    }

    private void write(String id, OutboxMessage message) {
        String content = message.encode();
        if (content.length() > MOST_CHARS) {
            throw Checks.invalid("one call may put at most 16,000,000 characters in the outbox; split the list");
        }
        OutboxTable.insert(connection, new OutboxTable.Row(id, content));
    }

    /** Only digits and small letters, which sort alike under every collation. */
    private static String nextId() {
        long micros = LAST_MICROS.updateAndGet(last -> Math.max(last + 1, System.currentTimeMillis() * 1_000));
        return HexFormat.of().toHexDigits(micros)
                + HexFormat.of().toHexDigits(UUID.randomUUID().getLeastSignificantBits());
    }
}
