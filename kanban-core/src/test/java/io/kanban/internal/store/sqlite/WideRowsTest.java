package io.kanban.internal.store.sqlite;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.CreatedTask;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Task;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rows are inserted with their shared values bound once, and are read packed into JSON. Neither may change a value. */
class WideRowsTest {
    private static final List<String> TEXTS = List.of(
            "null",
            "12",
            "[1,\"a\"]",
            "ends with a backslash \\",
            "\\\",null,\"",
            "\\u0041 \u0001\b\t\n\f\r\u001f\u007f",
            "é \u2028 \uD83D\uDE00 \"",
            "x".repeat(70_000) + "\n.");
    private static final List<Integer> PRIORITIES = List.of(0, -1, 7, Integer.MIN_VALUE, Integer.MAX_VALUE);

    private final Random random = new Random(1);

    @Test
    void everyValueComesBackAsItWasGiven(@TempDir Path directory) {
        try (Board board = Kanban.openOrCreate(directory.resolve("board").toString())) {
            for (int count : List.of(1, 4, 5, 16, 17, 31, 300)) {
                // With no variety the rows are all alike, and with a little only a few of them differ.
                for (double variety : List.of(0.0, 0.05, 1.0)) {
                    List<Values> given =
                            Stream.generate(() -> values(variety)).limit(count).toList();
                    List<CreatedTask> created = board.tasks()
                            .createAll(given.stream().map(Values::task).toList());
                    assertEquals(
                            given,
                            created.stream()
                                    .map(task -> Values.of(board.tasks().get(task.id())))
                                    .toList());
                }
            }
        }
    }

    private Values values(double variety) {
        return new Values(
                random.nextDouble() < variety ? PRIORITIES.get(random.nextInt(PRIORITIES.size())) : 0,
                text(variety),
                text(variety));
    }

    private Optional<String> text(double variety) {
        return random.nextDouble() < variety ? Optional.of(TEXTS.get(random.nextInt(TEXTS.size()))) : Optional.empty();
    }

    private record Values(int priority, Optional<String> body, Optional<String> payload) {
        static Values of(Task task) {
            return new Values(task.priority(), task.body(), task.payload());
        }

        NewTask task() {
            NewTask.Builder task = NewTask.titled("row").priority(priority);
            body.ifPresent(task::body);
            payload.ifPresent(task::payload);
            return task.build();
        }
    }
}
