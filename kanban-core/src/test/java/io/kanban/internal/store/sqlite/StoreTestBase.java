package io.kanban.internal.store.sqlite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.BoardOpener;
import io.kanban.Kanban;
import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.WalSupport;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A temporary board, and rows in its simplest table to stand for users' data. */
abstract class StoreTestBase {
    @TempDir
    Path temporary;

    BoardFiles files;
    final List<String> notices = new CopyOnWriteArrayList<>();
    final ExecutorService threads = Executors.newCachedThreadPool();
    WalSupport host = WalSupport.current();
    Duration patience = Duration.ofSeconds(30);
    private final List<Store> stores = new CopyOnWriteArrayList<>();

    @BeforeEach
    void nameTheBoard() throws IOException {
        files = new BoardFiles(temporary.toRealPath().resolve("board"));
    }

    @AfterEach
    void closeStores() {
        threads.shutdownNow();
        stores.forEach(Store::close);
    }

    SqliteStore create() {
        return open(true, null);
    }

    SqliteStore create(String journalMode) {
        return open(true, journalMode);
    }

    SqliteStore open() {
        return open(false, null);
    }

    SqliteStore open(boolean create, String journalMode) {
        BoardAddress address = new BoardAddress.Directory(files.directory());
        SqliteStore store = SqliteStore.open(
                files.directory(),
                new OpenSettings(address, create, null, patience, journalMode, Map.of(), notices::add),
                host);
        stores.add(store);
        return store;
    }

    BoardOpener opener() {
        return Kanban.at(files.directory()).patience(patience);
    }

    static int insert(Transaction transaction, String name) {
        return Sql.of(transaction).update("INSERT INTO resources (name, slot_limit) VALUES (?, 1)", name);
    }

    static void put(Store store, String name) {
        store.write(transaction -> insert(transaction, name));
    }

    static void putWithEvent(Store store) {
        store.write(transaction -> {
            transaction.eventBuffer().append(null, null, "noted", "test", 0, Map.of());
            return null;
        });
    }

    static void grow(Store store, String name, int bytes) {
        store.write(transaction -> Sql.of(transaction)
                .update(
                        "INSERT INTO lanes (name, paused, must_report, command) VALUES (?, 0, 0, ?)",
                        name,
                        "x".repeat(bytes)));
    }

    static void assertSays(Throwable error, String words) {
        assertTrue(error.getMessage().contains(words), error::toString);
    }

    /** Runs in the board's directory. Only another process may touch the files: closing one here drops our locks. */
    void shell(String script) {
        try {
            Process process = new ProcessBuilder("sh", "-ec", script)
                    .directory(files.directory().toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertEquals(0, process.waitFor(), output);
        } catch (IOException | InterruptedException failed) {
            throw new AssertionError(failed);
        }
    }

    static List<String> names(Store store) {
        return store.read(transaction ->
                Sql.of(transaction).list("SELECT name FROM resources ORDER BY name", row -> row.getString(1)));
    }

    /** A connection that knows nothing of the store, like another program's. */
    Connection foreign() throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite:" + files.database());
    }

    static String run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
            return rows != null && rows.next() ? rows.getString(1) : "";
        }
    }

    String runForeign(String sql) throws SQLException {
        try (Connection connection = foreign()) {
            return run(connection, sql);
        }
    }
}
