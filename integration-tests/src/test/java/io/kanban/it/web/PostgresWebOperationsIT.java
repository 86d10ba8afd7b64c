package io.kanban.it.web;

class PostgresWebOperationsIT extends OperationsInBrowser {
    @Override
    boolean onPostgres() {
        return true;
    }
}
