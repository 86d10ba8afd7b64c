package io.kanban.spring;

import static org.awaitility.Awaitility.await;

import io.kanban.Board;
import io.kanban.NewTask;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import io.kanban.worker.Outcome;
import io.kanban.worker.TaskContext;
import io.micrometer.tracing.Tracer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionTemplate;

/** An application's bean. It is proxied, so the tests reach its state through methods. */
class Shop {
    record Mail(String to, Instant sentAt, List<Integer> items) {}

    record Placed(String name) {}

    private final List<Object> seen = new CopyOnWriteArrayList<>();
    private final Board board;
    private final Jobs jobs;
    private final JdbcTemplate jdbc;
    private final ObjectProvider<Tracer> tracer;

    Shop(Board board, Jobs jobs, JdbcTemplate jdbc, TransactionTemplate transactions, ObjectProvider<Tracer> tracer) {
        this.board = board;
        this.jobs = jobs;
        this.jdbc = jdbc;
        this.tracer = tracer;
        transactions.executeWithoutResult(transaction -> jdbc.execute("CREATE TABLE orders (name varchar(50))"));
    }

    List<Object> seen() {
        return seen;
    }

    int orders() {
        return jdbc.queryForObject("SELECT count(*) FROM orders", Integer.class);
    }

    @Transactional
    void order(Mail mail, Runnable beforeCommit) {
        jdbc.update("INSERT INTO orders VALUES (?)", mail.to());
        jobs.enqueue("mail", mail);
        board.tasks().create(NewTask.titled("plain").lane("people").build());
        beforeCommit.run();
    }

    @TransactionalEventListener
    void placed(Placed event) {
        jobs.enqueue("note", event.name());
    }

    @KanbanJob("mail")
    Mail mail(TaskContext job, Mail mail) {
        seen.add(mail);
        return mail;
    }

    @KanbanJob("note")
    void note(String text) {
        seen.add(text);
    }

    @KanbanJob("countdown")
    @Transactional
    void countdown(int left) {
        if (left > 0) {
            jobs.enqueue("countdown", left - 1);
        }
    }

    @KanbanJob("trace")
    String trace() {
        return tracer.getObject().currentSpan().context().traceId();
    }

    @KanbanJob("ship")
    Outcome ship(TaskContext job) {
        WaitAnswer shipped = job.await(Wait.forSignal("shipped").withTimeout(Duration.ofDays(7)));
        return shipped.isPending()
                ? Outcome.suspended()
                : Outcome.done(shipped.payload().orElse("late"));
    }

    @KanbanJob("slow")
    void slow(String kind, TaskContext job) throws InterruptedException {
        seen.add("started " + kind);
        if (kind.equals("stubborn")) {
            new CountDownLatch(1).await();
        }
        await().pollInSameThread().forever().until(job::isStopping);
    }

    @KanbanJob("nightly")
    @KanbanSchedule(cron = "${nightly:0 2 * * *}", zone = "Europe/Berlin")
    void nightly(TaskContext job) {
        seen.add(job.task().env().get("KANBAN_SCHEDULED_AT"));
    }
}
