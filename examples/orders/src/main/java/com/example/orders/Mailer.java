package com.example.orders;

import io.kanban.NewTask;
import io.kanban.spring.Jobs;
import io.kanban.spring.KanbanJob;
import io.kanban.spring.KanbanSchedule;
import io.kanban.worker.TaskContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

@Component
class Mailer {
    record Mail(String recipient, String subject) {}

    private final JdbcClient database;
    private final Jobs jobs;

    Mailer(JdbcClient database, Jobs jobs) {
        this.database = database;
        this.jobs = jobs;
    }

    NewTask task(String recipient, String subject) {
        return jobs.task("send-mail", new Mail(recipient, subject)).lane("mail").build();
    }

    /** The row and the task's success commit together, so no crash can leave one without the other. */
    @KanbanJob(value = "send-mail", transactional = true)
    void send(Mail mail) {
        database.sql("INSERT INTO mails (recipient, subject) VALUES (?, ?)")
                .params(mail.recipient(), mail.subject())
                .update();
    }

    @KanbanJob("forget-old-mails")
    @KanbanSchedule(cron = "0 3 * * *", zone = "Europe/Berlin")
    void forgetOldMails(TaskContext job) {
        int removed = database.sql("DELETE FROM mails WHERE sent_at < now() - interval '90 days'")
                .update();
        job.log("removed " + removed + " mails");
    }
}
