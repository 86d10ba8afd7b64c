package io.kanban.cli.testing;

import io.kanban.testing.PostgresCluster;
import java.nio.file.Path;
import java.util.Map;

/** A new schema on the common throw-away server, opened anew by each command. */
public final class PostgresRoute implements Route {
    @Override
    public String newLocation(Path folder) {
        PostgresCluster cluster = PostgresCluster.shared();
        return cluster.urlWithoutPassword(cluster.newSchema());
    }

    @Override
    public Map<String, String> environment(Path folder) {
        return Map.of(
                "KANBAN_STATE_DIR",
                folder.resolve("state").toString(),
                "PGPASSWORD",
                PostgresCluster.shared().password());
    }
}
