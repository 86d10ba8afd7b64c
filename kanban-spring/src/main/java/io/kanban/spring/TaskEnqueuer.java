package io.kanban.spring;

import io.kanban.CreatedTask;
import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.Outbox;
import io.kanban.Tasks;
import io.kanban.TransactionalTasks;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Creates and signals tasks in the thread's transaction if there is one, and else directly on the board. */
final class TaskEnqueuer {
    private final BoardSetup setup;
    private final Tasks direct;
    private final JobObservations observations;
    private final Runnable wakeRelay;

    TaskEnqueuer(BoardSetup setup, Tasks direct, JobObservations observations, Runnable wakeRelay) {
        this.setup = setup;
        this.direct = direct;
        this.observations = observations;
        this.wakeRelay = wakeRelay;
    }

    CreatedTask create(NewTask task) {
        return observations.enqueue(
                List.of(task),
                traced -> joining(tasks -> tasks.create(traced.get(0)), () -> direct.create(traced.get(0))));
    }

    List<CreatedTask> createAll(List<NewTask> all) {
        return observations.enqueue(
                all, traced -> joining(tasks -> tasks.createAll(traced), () -> direct.createAll(traced)));
    }

    /** In a transaction it is always true, since only the commit decides which signal of a name came first. */
    boolean signal(String idOrKey, String name, @Nullable String payload) {
        return joining(
                tasks -> {
                    tasks.signal(idOrKey, name, payload);
                    return true;
                },
                () -> direct.signal(direct.get(idOrKey).id(), name, payload));
    }

    private <T> T joining(Function<TransactionalTasks, T> inTransaction, Supplier<T> otherwise) {
        DataSource dataSource = setup.dataSource();
        if (dataSource == null || !TransactionSynchronizationManager.isActualTransactionActive()) {
            return otherwise.get();
        }
        // A @TransactionalEventListener runs when the transaction is over, but still counts as active.
        boolean over = !TransactionSynchronizationManager.isSynchronizationActive();
        if (over && !TransactionSynchronizationManager.hasResource(dataSource)) {
            return otherwise.get();
        }
        Connection connection = DataSourceUtils.getConnection(dataSource);
        try {
            if (over || wasCommittedByJpa(dataSource, connection)) {
                return suitsAPlainWrite() ? commitAlone(connection, inTransaction) : otherwise.get();
            }
            requireOwnTransaction(dataSource);
            if (TransactionSynchronizationManager.getSynchronizations().stream()
                    .noneMatch(each -> each instanceof AfterCommit after && !after.commitIsAhead)) {
                TransactionSynchronizationManager.registerSynchronization(new AfterCommit(connection));
            }
            Outbox outbox = setup.outbox().orElse(null);
            return inTransaction.apply(outbox == null ? direct.within(connection) : outbox.within(connection));
        } catch (SQLException failed) {
            throw new TransactionSystemException("the transaction's connection cannot be used", failed);
        } finally {
            DataSourceUtils.releaseConnection(connection, dataSource);
        }
    }

    /**
     * In another database's transaction, Spring lends a connection that nobody will commit. The JDBC transaction manager
     * can tell its own from such a one, and the connection of a JPA transaction is not marked as synchronized.
     */
    private static void requireOwnTransaction(DataSource dataSource) {
        if (TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder holder
                && holder.isSynchronizedWithTransaction()) {
            try {
                new DataSourceTransactionManager(dataSource)
                        .getTransaction(new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_MANDATORY));
            } catch (IllegalTransactionStateException foreign) {
                throw new InvalidInputException(
                        "invalid_input",
                        "the current transaction is not one of the application's primary DataSource",
                        "Give that database an Outbox of its own, or add the task outside the transaction.");
            }
        }
    }

    /**
     * Hibernate turns auto-commit back on before Spring calls {@code afterCommit}. A connection also has it on if the
     * transaction belongs to another database, which must stay an error. Spring marks such a one as synchronized.
     */
    private static boolean wasCommittedByJpa(DataSource dataSource, Connection connection) throws SQLException {
        return connection.getAutoCommit()
                && TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder holder
                && !holder.isSynchronizedWithTransaction();
    }

    /** Whether the connection leads to the board, and has kept no setting of the transaction that could refuse a write. */
    private boolean suitsAPlainWrite() {
        return setup.sharesDatabase()
                && !TransactionSynchronizationManager.isCurrentTransactionReadOnly()
                && TransactionSynchronizationManager.getCurrentTransactionIsolationLevel() == null;
    }

    /** The thread still holds this connection. If it asked for another, enough such threads would exhaust the pool. */
    private <T> T commitAlone(Connection connection, Function<TransactionalTasks, T> work) throws SQLException {
        boolean autoCommit = connection.getAutoCommit();
        connection.setAutoCommit(false);
        try {
            T result = work.apply(direct.within(connection));
            connection.commit();
            return result;
        } finally {
            connection.setAutoCommit(autoCommit);
        }
    }

    private final class AfterCommit implements TransactionSynchronization {
        private final Connection connection;
        private boolean commitIsAhead;

        AfterCommit(Connection connection) {
            this.connection = connection;
        }

        @Override
        public void beforeCompletion() {
            commitIsAhead = true;
        }

        /**
         * Spring gives no way to tell that a call comes from an {@code afterCommit} callback. Such a call writes on the
         * old connection, which nobody will commit again. It shows here, as one that came after {@code beforeCompletion}.
         */
        @Override
        public void afterCompletion(int status) {
            if (status != STATUS_COMMITTED) {
                return;
            }
            try {
                if (!commitIsAhead && !connection.getAutoCommit()) {
                    connection.commit();
                }
            } catch (SQLException failed) {
                throw new TransactionSystemException("tasks that were added after the commit are lost", failed);
            }
            wakeRelay.run();
        }
    }
}
