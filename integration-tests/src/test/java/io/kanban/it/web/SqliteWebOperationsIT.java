package io.kanban.it.web;

class SqliteWebOperationsIT extends OperationsInBrowser {
    @Override
    boolean onPostgres() {
        return false;
    }
}
