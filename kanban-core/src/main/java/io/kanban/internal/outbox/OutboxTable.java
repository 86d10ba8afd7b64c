package io.kanban.internal.outbox;

import io.kanban.KanbanException;
import io.kanban.TryLaterException;
import io.kanban.internal.text.Checks;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import javax.sql.DataSource;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleCallback;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jspecify.annotations.Nullable;

/** The table {@code kanban_outbox}, in SQL that any database runs. */
public final class OutboxTable {
    private static final int PAGE_ROWS = 200;
    private static final int PAGE_CHARS = 16 << 20;

    private final Jdbi jdbi;

    /** Ids sort by the time of writing. */
    record Row(String id, String content) {}

    public OutboxTable(DataSource dataSource) {
        jdbi = Jdbi.create(dataSource);
        // Otherwise bound values, which are users' text, appear in error messages.
        jdbi.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
    }

    /** The statement for the database that JDBC reports under this product name. */
    public static String ddl(String product) {
        String text = switch (product) {
            case "PostgreSQL", "SQLite" -> "TEXT";
            case "MySQL", "MariaDB" -> "LONGTEXT";
            case "Microsoft SQL Server" -> "NVARCHAR(MAX)";
            default -> "CLOB";
        };
        // The default character set of such a database may not hold all of Unicode.
        String options = product.equals("MySQL") || product.equals("MariaDB") ? " CHARACTER SET utf8mb4" : "";
        return """
                CREATE TABLE kanban_outbox (
                    id       VARCHAR(64) NOT NULL PRIMARY KEY,
                    retry_at NUMERIC(19) NOT NULL,
                    error    VARCHAR(1000),
                    content  %s NOT NULL
                )%s""".formatted(text, options);
    }

    static void insert(Connection connection, Row row) {
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO kanban_outbox (id, retry_at, content) VALUES (?, 0, ?)")) {
            if (connection.getAutoCommit()) {
                throw Checks.invalid("the connection is in auto-commit mode, so it has no transaction to join");
            }
            insert.setString(1, row.id());
            insert.setString(2, row.content());
            insert.executeUpdate();
        } catch (SQLException failed) {
            throw unusable(failed);
        }
    }

    public String ddl() {
        return call(OutboxTable::ddlFor);
    }

    /** Not every database knows IF NOT EXISTS, and on PostgreSQL it is not safe to race. */
    public void create() {
        if (!exists()) {
            try {
                call(handle -> handle.execute(ddlFor(handle)));
            } catch (KanbanException failed) {
                if (!exists()) {
                    throw failed;
                }
            }
        }
    }

    public long refused() {
        return call(handle -> handle.createQuery("SELECT COUNT(*) FROM kanban_outbox WHERE retry_at > 0")
                .mapTo(Long.class)
                .one());
    }

    List<Row> due(String after, long now) {
        return call(handle -> handle.createQuery(
                        "SELECT id, content FROM kanban_outbox WHERE id > :after AND retry_at <= :now ORDER BY id")
                .bind("after", after)
                .bind("now", now)
                .setMaxRows(PAGE_ROWS)
                .setFetchSize(16)
                .map((row, context) -> new Row(row.getString(1), row.getString(2)))
                .withIterator(OutboxTable::page));
    }

    void remove(List<Row> rows) {
        call(handle -> {
            PreparedBatch batch = handle.prepareBatch("DELETE FROM kanban_outbox WHERE id = :id");
            rows.forEach(row -> batch.bind("id", row.id()).add());
            return batch.execute();
        });
    }

    void postpone(Row row, long retryAt, String error) {
        call(handle -> handle.createUpdate("UPDATE kanban_outbox SET retry_at = :at, error = :error WHERE id = :id")
                .bind("at", retryAt)
                .bind("error", error)
                .bind("id", row.id())
                .execute());
    }

    private static List<Row> page(Iterator<Row> rows) {
        List<Row> page = new ArrayList<>();
        for (long chars = 0; chars < PAGE_CHARS && rows.hasNext(); ) {
            Row row = rows.next();
            page.add(row);
            chars += row.content().length();
        }
        return page;
    }

    private boolean exists() {
        try {
            return refused() >= 0;
        } catch (KanbanException missing) {
            return false;
        }
    }

    private static String ddlFor(Handle handle) throws SQLException {
        return ddl(handle.getConnection().getMetaData().getDatabaseProductName());
    }

    /** Begins and commits by itself, because Jdbi takes a pool without auto-commit to be in a transaction already. */
    private <T> T call(HandleCallback<T, SQLException> work) {
        try (Handle handle = jdbi.open()) {
            handle.begin();
            try {
                T result = work.withHandle(handle);
                handle.commit();
                return result;
            } catch (SQLException | RuntimeException failed) {
                handle.rollback();
                throw failed;
            }
        } catch (SQLException | JdbiException failed) {
            throw unusable(failed instanceof JdbiException && failed.getCause() != null ? failed.getCause() : failed);
        }
    }

    private static KanbanException unusable(@Nullable Throwable cause) {
        String detail = String.valueOf(cause == null ? "" : cause.getMessage())
                .lines()
                .findFirst()
                .orElse("");
        return new TryLaterException(
                "outbox_failed",
                "the table kanban_outbox cannot be used: " + detail,
                "If it is missing, create it with Outbox.createTable() or `kanban ddl --outbox`.",
                cause);
    }
}
