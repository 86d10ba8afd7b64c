package io.kanban.spring;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Treats its connection as {@code JpaTransactionManager} on Hibernate does: the holder is not marked as synchronized, and
 * auto-commit comes back with the commit itself. It cannot nest transactions.
 */
@SuppressWarnings("serial")
final class JpaLikeTransactions extends AbstractPlatformTransactionManager {
    private final DataSource dataSource;

    private interface Step {
        void run(Connection connection) throws SQLException;
    }

    JpaLikeTransactions(DataSource dataSource) {
        this.dataSource = dataSource;
    }

    @Override
    protected Object doGetTransaction() {
        return DataSourceUtils.getConnection(dataSource);
    }

    @Override
    protected void doBegin(Object transaction, TransactionDefinition definition) {
        on(transaction, connection -> connection.setAutoCommit(false));
        TransactionSynchronizationManager.bindResource(
                dataSource, new ConnectionHolder(() -> (Connection) transaction));
    }

    @Override
    protected void doCommit(DefaultTransactionStatus status) {
        on(status.getTransaction(), Connection::commit);
        on(status.getTransaction(), connection -> connection.setAutoCommit(true));
    }

    @Override
    protected void doRollback(DefaultTransactionStatus status) {
        on(status.getTransaction(), Connection::rollback);
        on(status.getTransaction(), connection -> connection.setAutoCommit(true));
    }

    @Override
    protected void doCleanupAfterCompletion(Object transaction) {
        TransactionSynchronizationManager.unbindResource(dataSource);
        on(transaction, Connection::close);
    }

    private static void on(Object transaction, Step step) {
        try {
            step.run((Connection) transaction);
        } catch (SQLException failed) {
            throw new TransactionSystemException("the connection failed", failed);
        }
    }
}
