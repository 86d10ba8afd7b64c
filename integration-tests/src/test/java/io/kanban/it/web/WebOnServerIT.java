package io.kanban.it.web;

import io.kanban.testing.PostgresCluster;

/** The main flows in Chromium, on PostgreSQL. */
class WebOnServerIT extends MainFlows {
    @Override
    String newLocation() {
        PostgresCluster cluster = PostgresCluster.shared();
        return cluster.url(cluster.newSchema());
    }
}
