package io.kanban.spring;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * The {@code kanban.*} properties.
 *
 * @param board a directory or a postgresql:// URL. Without it, the board is in the application's own PostgreSQL database.
 * @param schema the board's schema in the application's database
 * @param create whether to create the board, and the outbox's table, if they are missing
 * @param retention how long to keep finished tasks; a bare number is days. By default they are kept for ever.
 */
@ConfigurationProperties("kanban")
record KanbanProperties(
        @Nullable String board,
        @DefaultValue("kanban") String schema,
        @DefaultValue("true") boolean create,
        @DurationUnit(ChronoUnit.DAYS) @Nullable Duration retention,
        @DefaultValue WorkerProperties worker) {

    /**
     * The worker that runs the annotated methods.
     *
     * @param enabled whether to start it
     * @param concurrency how many handlers run at once
     * @param lanes the lanes to take from; by default all
     * @param prefetch how many tasks to claim ahead of their turn
     */
    record WorkerProperties(
            @DefaultValue("true") boolean enabled,
            @DefaultValue("4") int concurrency,
            @DefaultValue List<String> lanes,
            @DefaultValue("0") int prefetch) {}
}
