package io.kanban.it.web;

import org.junit.jupiter.api.Tag;

@Tag("extended")
class PostgresWebOperationsIT extends OperationsInBrowser {
    @Override
    boolean onPostgres() {
        return true;
    }
}
