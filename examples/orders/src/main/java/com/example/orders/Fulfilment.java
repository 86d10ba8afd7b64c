package com.example.orders;

import io.kanban.Wait;
import io.kanban.WaitAnswer;
import io.kanban.spring.KanbanJob;
import io.kanban.worker.Outcome;
import io.kanban.worker.TaskContext;
import java.time.Duration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

@Component
class Fulfilment {
    private final JdbcClient database;
    private final Mailer mailer;

    Fulfilment(JdbcClient database, Mailer mailer) {
        this.database = database;
        this.mailer = mailer;
    }

    /** It starts from the top after a wait or a crash, and the steps that it has finished are not run again. */
    @KanbanJob("fulfil")
    Outcome fulfil(Order order, TaskContext job) {
        String receipt = job.step("charge", key -> charge(order, key));

        WaitAnswer shipped = job.await(Wait.forSignal("shipped").withTimeout(Duration.ofDays(7)));
        if (shipped.isPending()) {
            return Outcome.suspended();
        } else if (shipped.timedOut()) {
            return Outcome.blocked("Order " + order.id() + " was paid a week ago, and has not been shipped.");
        }

        job.spawn(mailer.task(order.customer(), "Parcel " + shipped.payload().orElseThrow() + " is on its way"));
        return Outcome.done(receipt);
    }

    /** A crash during the step runs it again with the same key, by which the provider recognises the repeat. */
    private String charge(Order order, String idempotencyKey) {
        database.sql("""
                        INSERT INTO charges (idempotency_key, order_id) VALUES (?, ?)
                        ON CONFLICT (idempotency_key) DO UPDATE SET requests = charges.requests + 1""").params(idempotencyKey, order.id()).update();
        return "charged " + order.cents() + " cents";
    }
}
