package io.kanban.benchmark;

import dev.dbos.transact.DBOS;
import dev.dbos.transact.config.DBOSConfig;
import dev.dbos.transact.workflow.Workflow;
import io.kanban.testing.PostgresCluster;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/** DBOS Transact with its defaults. It calls the workflows by reflection, so they and their classes are public. */
public final class DbosFlows implements FlowEngine {
    private final DBOS dbos;
    private final Workflows workflows;
    private final Semaphore aboutToWait = new Semaphore(0);
    private volatile CompletableFuture<Long> resumed;

    public interface Workflows {
        String doSteps(int count);

        String awaitSignal();
    }

    public final class Handlers implements Workflows {
        @Override
        @Workflow
        public String doSteps(int count) {
            long start = System.nanoTime();
            for (int i = 0; i < count; i++) {
                dbos.runStep(() -> "output", "step-" + i);
            }
            return Long.toString(System.nanoTime() - start);
        }

        @Override
        @Workflow
        public String awaitSignal() {
            dbos.runStep(() -> "output", "charge");
            aboutToWait.release();
            String payload = dbos.<String>recv(SIGNAL, Duration.ofHours(1)).orElseThrow();
            resumed.complete(System.nanoTime());
            return payload;
        }
    }

    DbosFlows(PostgresCluster cluster) {
        dbos = new DBOS(DBOSConfig.defaults("benchmark")
                .withDatabaseUrl(cluster.jdbcUrl().replaceFirst("\\?.*", ""))
                .withDbUser(PostgresCluster.USER)
                .withDbPassword(cluster.password()));
        workflows = dbos.registerProxy(Workflows.class, new Handlers());
        dbos.launch();
    }

    @Override
    public double steps(int count) {
        return Long.parseLong(workflows.doSteps(count)) / 1e9;
    }

    @Override
    public String startWaiting(CompletableFuture<Long> whenResumed) throws InterruptedException {
        resumed = whenResumed;
        String id = dbos.<String, RuntimeException>startWorkflow(() -> workflows.awaitSignal())
                .workflowId();
        aboutToWait.acquire();
        return id;
    }

    @Override
    public void signal(String flow, String payload) {
        dbos.send(flow, payload, SIGNAL);
    }

    /** Its own wait for a result polls once a second. */
    @Override
    public void awaitEnd(String flow) throws InterruptedException {
        while (dbos.getWorkflowStatus(flow).orElseThrow().output() == null) {
            Thread.sleep(1);
        }
    }

    @Override
    public void close() {
        dbos.close();
    }
}
