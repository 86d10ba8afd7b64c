package io.kanban.internal.maintenance.relocation;

import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.Transaction;
import java.util.Map;

/**
 * The event that records a move, in the transaction that applies it. A move must not be applied twice, and the file
 * that notes the new place cannot prevent that: a process may die before writing it, or race with another.
 */
final class MoveEvent {
    private static final String KIND = "relocated";

    private final Map<String, String> data;

    MoveEvent(FolderMove move) {
        data = Map.of("from", move.from().toString(), "to", move.to().toString());
    }

    /** Whether this is the board's latest move. An earlier one does not count, since a project can move back. */
    boolean isRecorded(Transaction board) {
        return board.handle()
                .createQuery("SELECT data FROM events WHERE task_id IS NULL AND kind = :kind ORDER BY id DESC LIMIT 1")
                .bind("kind", KIND)
                .mapTo(String.class)
                .findFirst()
                .filter(latest -> FlatJson.readObject(latest).equals(data))
                .isPresent();
    }

    void record(Transaction board) {
        board.eventBuffer().append(null, null, KIND, "kanban", board.now(), data);
    }
}
