package io.kanban.internal.store.sqlite;

import java.sql.SQLException;
import org.jdbi.v3.core.JdbiException;

/** An error from the driver in a statement that did not go through Jdbi. */
final class SqlFailure extends JdbiException {
    private static final long serialVersionUID = 1L;

    SqlFailure(SQLException cause) {
        super(cause);
    }
}
