package io.kanban.internal.store.postgres;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.NewTask;
import io.kanban.Run;
import io.kanban.TaskStatus;
import io.kanban.testing.PostgresCluster;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** A worker outlasts what only a server can do to it. */
class WorkerOnAServerTest extends PostgresTestBase {
    @Test
    void itOutlastsRefusedLoginsAndSoDoItsHandlersNotes() throws Exception {
        Board admin = board();
        String role = "app_" + schema;
        cluster.query("CREATE ROLE " + role + " SUPERUSER LOGIN PASSWORD '" + cluster.password() + "'");
        String url = cluster.url(schema).replace("//" + PostgresCluster.USER + ":", "//" + role + ":");
        Board app = closing(at(url).patience(Duration.ofSeconds(1)).open());
        long during = admin.tasks().create(task("during")).id();
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch refused = new CountDownLatch(1);
        CountDownLatch noted = new CountDownLatch(1);
        Worker worker = closing(Worker.on(app).start(job -> {
            started.countDown();
            refused.await();
            job.note("half way");
            noted.countDown();
            return Outcome.done();
        }));
        started.await();
        cluster.query("ALTER ROLE " + role + " NOLOGIN");
        cluster.query("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '" + role + "'");
        eventually(() -> cluster.query("SELECT pid FROM pg_stat_activity WHERE usename = '" + role + "'")
                .isEmpty());
        refused.countDown();
        eventually(() -> noted.getCount() == 0);
        eventually(() -> worker.failure().isPresent());
        assertTrue(worker.isRunning());

        long after = admin.tasks().create(task("after")).id();
        cluster.query("ALTER ROLE " + role + " LOGIN");
        assertTrue(worker.awaitIdle(LONG));
        assertEquals(TaskStatus.DONE, admin.tasks().get(after).status());
        assertEquals(
                List.of("created", "claimed", "heartbeat", "completed"),
                admin.events().ofTask(during, 0).map(event -> event.kind()).toList());
        eventually(() -> worker.failure().equals(Optional.empty()));
    }

    @Test
    void leasesAreRenewedWhileAWriteHoldsOneOfItsTasks() throws Exception {
        Board board = board();
        long parent = board.tasks().create(task("parent")).id();
        long unrelated = board.tasks().create(task("unrelated")).id();
        long finished = board.tasks().create(task("finished")).id();
        CountDownLatch started = new CountDownLatch(3);
        CountDownLatch locked = new CountDownLatch(1);
        CountDownLatch over = new CountDownLatch(1);
        Duration lease = Duration.ofMillis(600);
        try (Worker worker = Worker.on(board).concurrency(3).lease(lease).start(job -> {
            started.countDown();
            (job.task().id() == unrelated ? over : locked).await();
            return Outcome.done();
        })) {
            started.await();
            try (Turnstile turnstile = new Turnstile(this, "edges")) {
                NewTask child = NewTask.titled("child")
                        .lane("x")
                        .after(parent)
                        .after(finished)
                        .build();
                Future<?> creation = turnstile.hold(() -> board.tasks().createAll(List.of(child)));
                locked.countDown();
                eventually(() -> turnstile.waiting() >= 2);
                for (long id : List.of(parent, unrelated, finished)) {
                    Instant before = leaseEnd(board, id);
                    eventually(() -> leaseEnd(board, id).isAfter(before.plus(lease)));
                }
                turnstile.open();
                get(creation);
            } finally {
                locked.countDown();
                over.countDown();
            }
            assertTrue(worker.awaitIdle(LONG));
        }
        for (long id : List.of(parent, unrelated, finished)) {
            List<Run> runs = board.tasks().runs(id);
            assertEquals(
                    List.of("completed"),
                    runs.stream().map(run -> run.outcome().orElseThrow()).toList());
        }
    }

    private static Instant leaseEnd(Board board, long id) {
        return board.tasks().runs(id).get(0).leaseExpiresAt().orElseThrow();
    }
}
