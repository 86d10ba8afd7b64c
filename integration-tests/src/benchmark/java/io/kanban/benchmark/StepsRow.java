package io.kanban.benchmark;

import io.kanban.Kanban;
import io.kanban.testing.PostgresCluster;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** What a stored step costs a handler on PostgreSQL, and how soon a signal reaches a handler that waits for it. */
final class StepsRow {
    private static final String DBOS = "DBOS Transact";
    private static final String BARE = "one bare commit";
    private static final int ROUNDS = 5;

    /** Long enough for a flow that has begun to wait to have fallen quiet. */
    private static final long REST_MILLIS = 10;

    private StepsRow() {}

    static List<Figure> measure(Bench bench) throws Exception {
        bench.peers().postgresql();
        Samples steps = new Samples();
        Samples signals = new Samples();
        try (PostgresCluster cluster = PostgresCluster.start();
                Connection bare = cluster.connect();
                FlowEngine ours = new KanbanFlows(Kanban.at(cluster.newBoardUrl())
                        .environment(Map.of("HOME", bench.sandbox().home().toString()))
                        .openOrCreate());
                FlowEngine theirs = new DbosFlows(cluster)) {
            cluster.query("CREATE TABLE bare (id bigint)");
            Map<String, FlowEngine> engines = new LinkedHashMap<>();
            engines.put(Entrant.KANBAN, ours);
            engines.put(DBOS, theirs);
            int count = bench.scale().of(1_000);
            for (FlowEngine engine : engines.values()) {
                engine.steps(3 * count);
                for (int i = 0; i < bench.scale().of(600); i++) {
                    millisToResume(engine, 0);
                }
            }
            for (int round = 0; round < ROUNDS; round++) {
                for (Map.Entry<String, FlowEngine> engine : engines.entrySet()) {
                    steps.add(engine.getKey(), engine.getValue().steps(count) * 1000 / count);
                    for (int i = 0; i < bench.scale().of(30); i++) {
                        signals.add(engine.getKey(), millisToResume(engine.getValue(), REST_MILLIS));
                    }
                }
                steps.add(BARE, millisOfACommit(bare, count));
            }
        }
        String step = "A `step` in Java, on PostgreSQL";
        String signal = "From a signal until its handler has the payload";
        double commit = steps.median(BARE);
        return List.of(
                Figure.atMost(1, step, " ms", steps.median(Entrant.KANBAN), DBOS, steps.median(DBOS)),
                againstACommit(step, steps.median(Entrant.KANBAN), commit),
                Figure.atMost(1, signal, " ms", signals.median(Entrant.KANBAN), DBOS, signals.median(DBOS)),
                againstACommit(signal, signals.median(Entrant.KANBAN), commit));
    }

    private static Figure againstACommit(String work, double millis, double commit) {
        return Figure.beside(work, " ms", millis, BARE, commit);
    }

    private static double millisToResume(FlowEngine engine, long restMillis) throws Exception {
        CompletableFuture<Long> resumed = new CompletableFuture<>();
        String flow = engine.startWaiting(resumed);
        Thread.sleep(restMillis);
        long start = System.nanoTime();
        engine.signal(flow, "by post");
        long end = resumed.get(1, TimeUnit.MINUTES);
        engine.awaitEnd(flow);
        return (end - start) / 1e6;
    }

    private static double millisOfACommit(Connection connection, int count) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO bare VALUES (?)")) {
            long start = System.nanoTime();
            for (int i = 0; i < count; i++) {
                insert.setLong(1, i);
                insert.executeUpdate();
            }
            return (System.nanoTime() - start) / 1e6 / count;
        }
    }
}
