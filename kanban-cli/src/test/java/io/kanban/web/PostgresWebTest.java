package io.kanban.web;

import io.kanban.cli.testing.PostgresRoute;
import io.kanban.cli.testing.Route;
import io.kanban.internal.engine.Boards;
import io.kanban.internal.store.fast.Sql;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** What depends on the back end's ordering and wake-ups, again on PostgreSQL. */
class PostgresWebTest {
    @Nested
    class PageOnServer extends PageDataTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class WorkersOnServer extends WorkerApiTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }
    }

    @Nested
    class HealthOnServer extends ServedTest {
        @Override
        protected Route route() {
            return new PostgresRoute();
        }

        @Test
        void aBoardThatDoesNotAnswerIsUnhealthy() {
            Boards.storeOf(board).write(stall -> {
                Sql.of(stall).update("LOCK TABLE events");
                return send(anonymous("/healthz")).is(503);
            });
        }
    }
}
