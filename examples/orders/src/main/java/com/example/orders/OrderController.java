package com.example.orders;

import io.kanban.NotFoundException;
import io.kanban.spring.Jobs;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class OrderController {
    private static final int CENTS_EACH = 250;

    private final JdbcClient database;
    private final Jobs jobs;
    private final Mailer mailer;

    OrderController(JdbcClient database, Jobs jobs, Mailer mailer) {
        this.database = database;
        this.jobs = jobs;
        this.mailer = mailer;
    }

    /** If the stock runs out in the last statement, the order, its mail and its job are all rolled back. */
    @PostMapping("/orders")
    @Transactional
    long place(@RequestParam String customer, @RequestParam int items) {
        int cents = Math.multiplyExact(items, CENTS_EACH);
        long id = database.sql("INSERT INTO orders (customer, cents) VALUES (?, ?) RETURNING id")
                .params(customer, cents)
                .query(Long.class)
                .single();
        jobs.enqueue(mailer.task(customer, "We have your order " + id));
        jobs.enqueue(jobs.task("fulfil", new Order(id, customer, cents))
                .key("order-" + id)
                .resource("customer:" + customer)
                .build());
        database.sql("UPDATE stock SET items = items - ?").param(items).update();
        return id;
    }

    /** The warehouse may call this before the job has begun to wait, and more than once. */
    @PostMapping("/orders/{id}/shipped")
    @Transactional
    void shipped(@PathVariable long id, @RequestParam String parcel) {
        jobs.signal("order-" + id, "shipped", parcel);
    }

    @ExceptionHandler(DataIntegrityViolationException.class)
    @ResponseStatus(HttpStatus.CONFLICT)
    String outOfStock() {
        return "out of stock";
    }

    @ExceptionHandler(NotFoundException.class)
    @ResponseStatus(HttpStatus.NOT_FOUND)
    String noSuchOrder() {
        return "no such order";
    }
}
