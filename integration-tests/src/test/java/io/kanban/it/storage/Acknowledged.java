package io.kanban.it.storage;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Diagnosis;
import io.kanban.Kanban;
import io.kanban.it.Background;
import io.kanban.it.Io;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The writes that were reported as done, to hold against what a board has stored. */
final class Acknowledged {
    private static final Map<String, String> STORED = Map.of(
            "created", "SELECT id, key FROM tasks",
            "claimed", "SELECT task_id, token FROM runs",
            "completed", "SELECT id, result FROM tasks WHERE status = 'done'");

    /** From "claimed 7" to the rest of its line. */
    private final Map<String, String> writes = new HashMap<>();

    private final List<String> errors = new ArrayList<>();

    /** Takes in a writer's output. It fails at once on an id that was given out twice, or a task claimed twice. */
    Acknowledged add(String output) {
        output.substring(0, output.lastIndexOf('\n') + 1).lines().forEach(line -> {
            String[] words = line.split(" ", 3);
            if (STORED.containsKey(words[0])) {
                assertNull(writes.put(words[0] + " " + words[1], words[2]), "acknowledged twice: " + line);
            } else {
                errors.add(line);
            }
        });
        return this;
    }

    /** For a writer that must have been killed, and must not have ended by itself. */
    void addKilled(Background writer) {
        add(writer.kill().expect(137).out());
    }

    int count() {
        return writes.size();
    }

    List<String> errors() {
        return errors;
    }

    /** The board opens without an alarm, is sound, and has every acknowledged write. */
    void assertStoredIn(Path board) {
        assertEquals(List.of(), errors);
        assertEquals(Set.of(), missingFrom(board), "acknowledged, but lost");
    }

    /** Such as "created 7". */
    Set<String> missingFrom(Path board) {
        try (Board opened = Kanban.open(board)) {
            Diagnosis diagnosis = opened.maintenance().doctor();
            assertTrue(
                    Set.of("healthy", "warning").contains(diagnosis.status()),
                    () -> diagnosis.problems().stream()
                            .map(Diagnosis.Finding::message)
                            .toList()
                            .toString());
        }
        Set<String> stored = new HashSet<>();
        STORED.forEach((kind, query) -> rows(board, query).forEach(row -> stored.add(kind + " " + row)));
        assertEquals(List.of("ok"), rows(board, "PRAGMA integrity_check"));
        assertEquals(List.of(), rows(board, "SELECT task_id FROM runs WHERE number > 1"), "claimed twice");
        return writes.keySet().stream()
                .filter(write -> !stored.contains(write + " " + writes.get(write)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Read past the library, each row as its values with spaces between them. */
    static List<String> rows(Path board, String query) {
        return Io.get(() -> {
            try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + board.resolve("board.db"));
                    Statement statement = connection.createStatement();
                    ResultSet results = statement.executeQuery(query)) {
                List<String> rows = new ArrayList<>();
                while (results.next()) {
                    boolean pair = results.getMetaData().getColumnCount() > 1;
                    rows.add(results.getString(1) + (pair ? " " + results.getString(2) : ""));
                }
                return rows;
            }
        });
    }
}
