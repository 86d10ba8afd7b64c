package io.kanban.internal.maintenance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Completion;
import io.kanban.Diagnosis;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.testing.MovableClock;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a board, and ways to fill and to damage it. */
abstract class MaintenanceTestBase {
    static final int PAGE = 4096;

    final MovableClock clock = new MovableClock();
    final List<String> notices = new ArrayList<>();

    @TempDir
    Path folder;

    Path home;
    BoardFiles files;
    Board board;

    @BeforeEach
    final void createBoard() throws IOException {
        folder = folder.toRealPath();
        home = folder.resolve("the board?");
        files = new BoardFiles(home);
        board = opener().openOrCreate();
    }

    @AfterEach
    final void closeBoard() {
        board.close();
    }

    BoardOpener opener() {
        return Kanban.at(home).clock(clock).notices(notices::add);
    }

    void reopen() {
        board.close();
        board = opener().open();
    }

    long create(String title) {
        return create(NewTask.titled(title));
    }

    long create(NewTask.Builder task) {
        return board.tasks().create(task.build()).id();
    }

    long done(NewTask.Builder task) {
        return board.claims().complete(claim(create(task)), null).id();
    }

    ClaimRef claim(long id) {
        return board.claims().claimTask(id, ClaimRequest.any()).ref();
    }

    /** Enough tasks for every table and index to span pages; the first half is done. */
    void fill(int count) {
        board.tasks()
                .createAll(IntStream.rangeClosed(1, count)
                        .mapToObj(i -> NewTask.titled("task " + i)
                                .key("key-" + i)
                                .body("body " + i + " " + "x".repeat(200))
                                .build())
                        .toList());
        board.claims()
                .completeAll(board.claims().claimMany(ClaimRequest.any(), count / 2).stream()
                        .map(claim -> Completion.of(claim.ref()))
                        .toList());
    }

    static List<Long> ids(Board of) {
        return of.tasks()
                .list(TaskQuery.builder().includeArchived(true).build())
                .map(Task::id)
                .toList();
    }

    BoardLocation boardLocation() {
        return BoardInternals.of(board).boardLocation();
    }

    Path log(long task, int attempt) throws IOException {
        Path file = boardLocation().logFile(task, attempt);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, "output");
    }

    /** Changes rows behind the engine's back. */
    void tamper(String statement) {
        Boards.storeOf(board).write(transaction -> Sql.of(transaction).update(statement));
    }

    /** Runs SQL on a closed board, without its foreign keys, and returns the first column of the last statement. */
    static List<String> query(Path database, String... statements) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + database.toUri());
                Statement statement = connection.createStatement()) {
            for (String text : statements) {
                values.clear();
                if (statement.execute(text)) {
                    try (ResultSet rows = statement.getResultSet()) {
                        while (rows.next()) {
                            values.add(rows.getString(1));
                        }
                    }
                }
            }
        }
        return values;
    }

    /** Closes the board, and returns the pages of one kind in a table or an index, in the order of its keys. */
    List<Long> pages(String tree, String kind) throws SQLException {
        board.close();
        return query(
                        files.database(),
                        "SELECT pageno FROM dbstat WHERE name = '" + tree + "' AND pagetype = '" + kind
                                + "' ORDER BY path")
                .stream()
                .map(Long::valueOf)
                .toList();
    }

    void wreck(long page) throws IOException {
        byte[] noise = new byte[PAGE];
        Arrays.fill(noise, (byte) 0xa5);
        overwrite(files.database(), (page - 1) * PAGE, noise);
    }

    static void overwrite(Path file, long offset, byte[] bytes) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(offset);
            out.write(bytes);
        }
    }

    static void truncate(Path file, long length) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.setLength(length);
        }
    }

    /** A file's bytes as text. A child reads them, because closing the file here would drop this process's locks. */
    static String contents(Path file) throws IOException {
        try (InputStream out =
                new ProcessBuilder("cat", file.toString()).start().getInputStream()) {
            return new String(out.readAllBytes(), StandardCharsets.ISO_8859_1);
        }
    }

    static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    static void assertSays(String words, Object actual) {
        assertTrue(String.valueOf(actual).contains(words), () -> "no '" + words + "' in: " + actual);
    }

    static void assertHealthy(Diagnosis diagnosis) {
        assertEquals(List.of(), diagnosis.problems());
    }
}
