package io.kanban.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.jdbc.PostgreSqlJdbcCustomization;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.TaskStatus;
import io.kanban.testing.PostgresCluster;
import io.kanban.worker.JobType;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import javax.sql.DataSource;

/** Sixteen threads, each committing an order together with a keyed job. */
final class EnqueueRow {
    private static final int THREADS = 16;

    /** Until then the compiler takes up to a third of the processors' time, on either side. */
    private static final int WARM_UP_ROUNDS = 12;

    private static final JobType<String> MAIL = JobType.of("mail");
    private static final OneTimeTask<String> THEIR_MAIL =
            Tasks.oneTime("mail", String.class).execute((instance, context) -> {});

    private final List<Connection> connections = new ArrayList<>();
    private static final ThreadLocal<Connection> CURRENT = new ThreadLocal<>();
    private final AtomicLong orders = new AtomicLong();

    static List<Figure> measure(Bench bench) throws Exception {
        bench.peers().postgresql();
        try (PostgresCluster cluster = PostgresCluster.start();
                Board board = Kanban.at(cluster.newBoardUrl())
                        .environment(Map.of("HOME", bench.sandbox().home().toString()))
                        .openOrCreate()) {
            return new EnqueueRow().compare(cluster, board, bench.scale());
        }
    }

    private List<Figure> compare(PostgresCluster cluster, Board board, Scale scale) throws Exception {
        cluster.query("CREATE TABLE orders (id bigint PRIMARY KEY);" + DbSchedulerQueue.SCHEMA);
        for (int i = 0; i < THREADS; i++) {
            connections.add(cluster.connect());
            connections.get(i).setAutoCommit(false);
        }
        SchedulerClient theirs = SchedulerClient.Builder.create(threadsConnection(), THEIR_MAIL)
                .jdbcCustomization(new PostgreSqlJdbcCustomization(false, false))
                .build();
        int each = scale.of(250);
        int rounds = scale.of(15);
        Samples rates = new Samples();
        for (int round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
            double ours = seconds(
                    each,
                    (connection, key) -> board.tasks()
                            .within(connection)
                            .create(MAIL.task(key).key(key).build()));
            long start = System.nanoTime();
            assertEquals((round + 1L) * each * THREADS, board.stats().counts().get(TaskStatus.READY));
            double intake = (System.nanoTime() - start) / 1e9;
            double other = seconds(
                    each,
                    (connection, key) -> theirs.scheduleIfNotExists(THEIR_MAIL.instance(key, key), Instant.now()));
            if (round >= WARM_UP_ROUNDS) {
                rates.add("commits", each * THREADS / ours);
                rates.add("whole", each * THREADS / (ours + intake));
                rates.add("theirs", each * THREADS / other);
            }
        }
        for (Connection connection : connections) {
            connection.close();
        }
        String work = "An order and its job in one transaction, 16 threads, PostgreSQL";
        return List.of(
                Figure.atLeast(1, work, rates.median("commits"), "db-scheduler", rates.median("theirs")),
                Figure.beside(
                        "The same, with the time that the board then takes to count them and write their events",
                        "/s",
                        rates.median("whole"),
                        "db-scheduler",
                        rates.median("theirs")));
    }

    private double seconds(int each, BiConsumer<Connection, String> enqueue) throws Exception {
        List<Callable<Void>> callers = connections.stream()
                .<Callable<Void>>map(connection -> () -> placeOrders(connection, each, enqueue))
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            long start = System.nanoTime();
            for (Future<Void> caller : threads.invokeAll(callers)) {
                caller.get();
            }
            return (System.nanoTime() - start) / 1e9;
        } finally {
            threads.shutdownNow();
        }
    }

    private Void placeOrders(Connection connection, int count, BiConsumer<Connection, String> enqueue)
            throws Exception {
        CURRENT.set(connection);
        for (int i = 0; i < count; i++) {
            long order = orders.incrementAndGet();
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO orders VALUES (?)")) {
                insert.setLong(1, order);
                insert.executeUpdate();
            }
            enqueue.accept(connection, "order-" + order);
            connection.commit();
        }
        return null;
    }

    /** As under Spring, db-scheduler joins a transaction by being handed the thread's connection, which stays open. */
    private DataSource threadsConnection() {
        ClassLoader loader = getClass().getClassLoader();
        Object unclosable = Proxy.newProxyInstance(
                loader,
                new Class<?>[] {Connection.class},
                (self, method, arguments) ->
                        method.getName().equals("close") ? null : method.invoke(CURRENT.get(), arguments));
        return (DataSource) Proxy.newProxyInstance(
                loader, new Class<?>[] {DataSource.class}, (self, method, arguments) -> unclosable);
    }
}
