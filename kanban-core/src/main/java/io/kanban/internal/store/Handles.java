package io.kanban.internal.store;

import java.sql.Connection;
import java.sql.Types;
import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.AbstractArgumentFactory;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.argument.Arguments;
import org.jdbi.v3.core.config.ConfigRegistry;
import org.jdbi.v3.core.statement.StatementBuilder;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jdbi.v3.sqlobject.SqlObjectPlugin;
import org.jspecify.annotations.Nullable;

/**
 * A store's {@link Jdbi}. The store manages its connections and transactions itself, so this opens a handle on a
 * connection that the store hands it, and never closes that connection.
 */
public final class Handles {
    private static final ThreadLocal<Connection> OFFERED = new ThreadLocal<>();
    private static @Nullable Jdbi prepared;
    private static boolean anyTaken;

    private final Jdbi jdbi = take();

    /** Makes the first store's Jdbi ahead of time. Two threads never load Jdbi at once, which could deadlock. */
    public static synchronized void prepare() {
        if (!anyTaken && prepared == null) {
            prepared = create();
        }
    }

    private static synchronized Jdbi take() {
        Jdbi taken = prepared != null ? prepared : create();
        prepared = null;
        anyTaken = true;
        return taken;
    }

    private static Jdbi create() {
        Jdbi jdbi = Jdbi.create(new ConnectionFactory() {
            @Override
            public Connection openConnection() {
                return OFFERED.get();
            }

            @Override
            public void closeConnection(Connection connection) {}
        });
        jdbi.installPlugin(new SqlObjectPlugin());
        jdbi.setTransactionHandler(new EnclosingTransaction());
        jdbi.getConfig(Arguments.class).register(new AbstractArgumentFactory<Boolean>(Types.INTEGER) {
            @Override
            protected Argument build(Boolean flag, ConfigRegistry config) {
                return (position, statement, context) -> statement.setInt(position, flag ? 1 : 0);
            }
        });
        // Otherwise bound values, which are users' text and tokens, appear in error messages.
        jdbi.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
        return jdbi;
    }

    public Handle open(Connection connection, StatementBuilder statements) {
        OFFERED.set(connection);
        try {
            return jdbi.open().setStatementBuilder(statements);
        } finally {
            OFFERED.remove();
        }
    }
}
