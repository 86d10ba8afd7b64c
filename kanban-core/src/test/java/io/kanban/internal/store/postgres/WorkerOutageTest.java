package io.kanban.internal.store.postgres;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.KanbanException;
import io.kanban.NewTask;
import io.kanban.Run;
import io.kanban.TaskStatus;
import io.kanban.testing.PostgresCluster;
import io.kanban.worker.Outcome;
import io.kanban.worker.TaskContext;
import io.kanban.worker.Worker;
import io.kanban.worker.WorkerListener;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Workers on two hosts lose the server, together or alone. The long proofs let the real minute pass. */
class WorkerOutageTest extends PostgresTestBase {
    private static final Duration DEFAULT_LEASE = Duration.ofMinutes(15);
    private static final Duration OVER_A_MINUTE = Duration.ofSeconds(70);

    private final CountDownLatch mayFinish = new CountDownLatch(1);
    private final CompletableFuture<TaskContext> held = new CompletableFuture<>();
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private Board admin;
    private long id;

    @BeforeEach
    void createTask() {
        admin = board();
        id = admin.tasks()
                .create(NewTask.titled("long").backoff(Duration.ZERO).build())
                .id();
    }

    @Test
    void aLeaseThatLapsedInACommonOutageIsRenewed() throws Exception {
        Worker holder = startHolder(host("a"), Duration.ofSeconds(2));
        Worker rival = startRival();
        cutOff("b");
        eventually(() -> rival.failure().isPresent());
        cutOff("a");
        eventually(() -> holder.failure().isPresent()
                && admin.tasks().runs(id).get(0).leaseExpiresAt().orElseThrow().isBefore(Instant.now()));

        long other = admin.tasks().create(task("other")).id();
        admit("b");
        eventually(() -> admin.tasks().get(other).status() == TaskStatus.DONE);
        admit("a");

        finishesInOneRun();
        eventually(() ->
                heard.get(0).equals("began") && heard.get(heard.size() - 1).equals("ended"));
    }

    @Test
    @EnabledIfSystemProperty(named = "proof", matches = "long")
    void aWorkerThatIsCutOffAloneLosesItsTaskAndIsTold() throws Exception {
        startHolder(host("a"), DEFAULT_LEASE);
        startRival();

        cutOff("a");

        await().atMost(Duration.ofMinutes(3)).until(() -> admin.tasks().get(id).status() == TaskStatus.DONE);
        assertEquals(List.of("expired", "completed"), outcomes());
        assertTrue(get(held).isCancelled());
        admit("a");
        eventually(() -> admin.stats().workers().size() == 2);
    }

    @Test
    @EnabledIfSystemProperty(named = "proof", matches = "long")
    void aWorkerThatIsCutOffWithTheOthersKeepsItsTask() throws Exception {
        startHolder(host("a"), DEFAULT_LEASE);
        startRival();

        cutOff("a");
        cutOff("b");
        staysRunningFor(OVER_A_MINUTE);
        admit("b");
        staysRunningFor(Duration.ofSeconds(10));
        admit("a");

        eventually(() -> admin.stats().workers().stream()
                .allMatch(worker -> worker.problem().isEmpty()));
        finishesInOneRun();
    }

    @Test
    @EnabledIfSystemProperty(named = "proof", matches = "long")
    void aSignOfLifeThatGetsNoAnswerDoesNotHoldUpTheNext() throws Exception {
        Relay relay = closing(new Relay(cluster.port()));
        startHolder(
                closing(at(relay.through(cluster.url(schema)))
                        .patience(Duration.ofMinutes(5))
                        .open()),
                DEFAULT_LEASE);
        startRival();

        relay.holdAnswers();

        staysRunningFor(OVER_A_MINUTE);
        relay.cutClients();
        finishesInOneRun();
    }

    private Worker startHolder(Board board, Duration lease) throws Exception {
        Worker worker = closing(Worker.on(board)
                .lease(lease)
                .listener(new WorkerListener() {
                    @Override
                    public void problemBegan(KanbanException problem) {
                        heard.add("began");
                    }

                    @Override
                    public void problemEnded() {
                        heard.add("ended");
                    }
                })
                .start(job -> {
                    held.complete(job);
                    mayFinish.await();
                    return Outcome.done("holder");
                }));
        closing(mayFinish::countDown);
        get(held);
        return worker;
    }

    private Worker startRival() {
        Worker rival = closing(Worker.on(host("b")).start(job -> Outcome.done("rival")));
        eventually(() -> admin.stats().workers().size() == 2);
        return rival;
    }

    /** Each host has a role of its own, so that it can be cut off alone. */
    private Board host(String name) {
        cluster.query("CREATE ROLE " + role(name) + " SUPERUSER LOGIN PASSWORD '" + cluster.password() + "'");
        String url = cluster.url(schema).replace("//" + PostgresCluster.USER + ":", "//" + role(name) + ":");
        return closing(at(url, "KANBAN_STATE_DIR", temporary.resolve(name).toString())
                .patience(Duration.ofSeconds(1))
                .open());
    }

    private void cutOff(String host) {
        cluster.query("ALTER ROLE " + role(host) + " NOLOGIN");
        eventually(() -> cluster.query(
                        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '" + role(host) + "'")
                .isEmpty());
    }

    private void admit(String host) {
        cluster.query("ALTER ROLE " + role(host) + " LOGIN");
    }

    private String role(String host) {
        return host + "_" + schema;
    }

    private void staysRunningFor(Duration time) {
        await().pollInterval(Duration.ofSeconds(1))
                .during(time)
                .atMost(time.plus(LONG))
                .until(() -> outcomes().equals(List.of("open")));
    }

    private void finishesInOneRun() {
        mayFinish.countDown();
        eventually(() -> admin.tasks().get(id).status() == TaskStatus.DONE);
        assertEquals(List.of("completed"), outcomes());
        assertEquals(Optional.of("holder"), admin.tasks().get(id).result());
    }

    private List<String> outcomes() {
        return admin.tasks().runs(id).stream()
                .map(Run::outcome)
                .map(outcome -> outcome.orElse("open"))
                .toList();
    }
}
