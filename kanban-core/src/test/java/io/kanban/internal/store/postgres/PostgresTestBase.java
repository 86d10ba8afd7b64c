package io.kanban.internal.store.postgres;

import static org.awaitility.Awaitility.await;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.backend.Stores;
import io.kanban.testing.PostgresCluster;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A fresh schema on the common cluster, and boards and threads that end with the test. */
abstract class PostgresTestBase {
    static final Duration LONG = Duration.ofSeconds(60);

    @TempDir
    Path temporary;

    PostgresCluster cluster;
    String schema;
    final List<String> notices = new CopyOnWriteArrayList<>();
    private final Deque<AutoCloseable> toClose = new ConcurrentLinkedDeque<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @BeforeEach
    void pickSchema() {
        cluster = cluster();
        schema = cluster.newSchema();
    }

    @AfterEach
    void closeAll() throws Exception {
        threads.shutdownNow();
        for (AutoCloseable resource : toClose) {
            resource.close();
        }
    }

    PostgresCluster cluster() {
        return PostgresCluster.shared();
    }

    <T extends AutoCloseable> T closing(T resource) {
        toClose.push(resource);
        return resource;
    }

    Map<String, String> environment(String... more) {
        Map<String, String> environment = new HashMap<>(Map.of("HOME", temporary.toString()));
        for (int i = 0; i < more.length; i += 2) {
            environment.put(more[i], more[i + 1]);
        }
        return environment;
    }

    BoardOpener at(String url, String... variables) {
        return Kanban.at(url).environment(environment(variables)).notices(notices::add);
    }

    Board board() {
        return closing(at(cluster.url(schema)).openOrCreate());
    }

    Store store() {
        return store(cluster.url(schema), LONG);
    }

    Store store(String url, Duration patience) {
        return closing(Stores.open(
                new OpenSettings(BoardAddress.parse(url), true, null, patience, null, environment(), notices::add)));
    }

    List<String> query(String sql) {
        return cluster.query("SET search_path = " + schema + "; " + sql);
    }

    <T> Future<T> inBackground(Callable<T> work) {
        return threads.submit(work);
    }

    static <T> T get(Future<T> result) throws Exception {
        return result.get(LONG.toSeconds(), TimeUnit.SECONDS);
    }

    static void eventually(Callable<Boolean> condition) {
        await().pollInterval(Duration.ofMillis(10)).atMost(LONG).until(condition);
    }

    /** A connection of an application's, with a transaction for the board to join. */
    Connection transaction() throws SQLException {
        Connection connection = closing(cluster.connect());
        connection.setAutoCommit(false);
        return connection;
    }

    static List<String> faults(Board checked) {
        return checked.maintenance().doctor().findings().stream()
                .filter(finding -> finding.level().equals("damaged"))
                .map(finding -> finding.message())
                .toList();
    }

    static NewTask task(String title) {
        return NewTask.titled(title).build();
    }
}
