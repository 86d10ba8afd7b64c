package io.kanban.spring;

import io.kanban.Board;
import io.kanban.RunOutcomes;
import io.kanban.worker.JobHandler;
import io.kanban.worker.Outcome;
import io.kanban.worker.TaskContext;
import java.sql.Connection;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;

/** Runs a handler in a transaction that also records its success. */
record TransactionalHandler(
        JobHandler<Object> handler, Board board, DataSource dataSource, PlatformTransactionManager transactions)
        implements JobHandler<Object> {

    @Override
    public Outcome handle(Object payload, TaskContext job) throws Exception {
        TransactionStatus transaction = transactions.getTransaction(TransactionDefinition.withDefaults());
        Outcome outcome;
        try {
            outcome = handler.handle(payload, job);
            if (outcome.kind().equals(RunOutcomes.COMPLETED)) {
                transaction.flush(); // So that the task is locked only for the commit itself.
                complete(job, outcome);
            }
        } catch (Exception | Error failed) {
            transactions.rollback(transaction);
            throw failed;
        }
        if (outcome.kind().equals(RunOutcomes.FAILED)) {
            transactions.rollback(transaction);
            return outcome;
        }
        // A handler that asked for a rollback would get it in silence, and its success would then be recorded.
        boolean rolledBack = transaction.isRollbackOnly();
        transactions.commit(transaction);
        return rolledBack ? Outcome.failed("the handler's transaction was rolled back") : withoutSuccessors(outcome);
    }

    private void complete(TaskContext job, Outcome outcome) {
        Connection connection = DataSourceUtils.getConnection(dataSource);
        try {
            if (!outcome.successors().isEmpty()) {
                board.tasks().within(connection).createAll(outcome.successors());
            }
            job.completeWithin(connection, outcome.result().orElse(null));
        } finally {
            DataSourceUtils.releaseConnection(connection, dataSource);
        }
    }

    private static Outcome withoutSuccessors(Outcome outcome) {
        return outcome.successors().isEmpty()
                ? outcome
                : Outcome.done(outcome.result().orElse(null));
    }
}
