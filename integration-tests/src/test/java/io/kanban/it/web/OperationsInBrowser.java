package io.kanban.it.web;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInstance;

/** The screens for running work. One dispatcher, one server and one browser serve them all, since each is slow to start. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OperationsInBrowser {
    private final OperatedBoard site = new OperatedBoard();

    abstract boolean onPostgres();

    @BeforeAll
    void start() {
        site.start(onPostgres());
    }

    @AfterEach
    void neitherSideComplained() {
        site.neitherSideComplained();
    }

    @AfterAll
    void stop() {
        site.close();
    }

    @Nested
    class Runs extends RunScreens {
        Runs() {
            super(site);
        }
    }

    @Nested
    class Review extends ReviewScreens {
        Review() {
            super(site);
        }
    }

    @Nested
    class Triggers extends TriggerScreens {
        Triggers() {
            super(site);
        }
    }

    @Nested
    class Health extends HealthScreen {
        Health() {
            super(site);
        }
    }
}
