package io.kanban.internal.maintenance.support;

import java.sql.SQLException;
import java.sql.Statement;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jdbi.v3.core.statement.Update;

/** Runs the statements that SQLite does not finish when they are prepared and stepped once, as Jdbi would do. */
public final class PlainStatement {
    private PlainStatement() {}

    /** Runs a statement without parameters to its end, and discards any rows. Jdbi does not parse the text. */
    public static int runToEnd(Handle handle, String statement) {
        // The handle's own builder makes the statement, so that a board's transaction knows that it has written.
        try (Update update = handle.createUpdate(statement);
                Statement plain = handle.getStatementBuilder().create(handle.getConnection(), update.getContext())) {
            return plain.executeUpdate(statement);
        } catch (SQLException failed) {
            throw new UnableToExecuteStatementException(failed, null);
        }
    }
}
