package io.kanban.benchmark;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerBuilder;
import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.SystemClock;
import com.github.kagkarlsson.scheduler.TaskResolver;
import com.github.kagkarlsson.scheduler.event.SchedulerListeners;
import com.github.kagkarlsson.scheduler.jdbc.DefaultJdbcCustomization;
import com.github.kagkarlsson.scheduler.jdbc.JdbcCustomization;
import com.github.kagkarlsson.scheduler.jdbc.JdbcTaskRepository;
import com.github.kagkarlsson.scheduler.jdbc.PostgreSqlJdbcCustomization;
import com.github.kagkarlsson.scheduler.task.Execution;
import com.github.kagkarlsson.scheduler.task.ScheduledTaskInstance;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.OneTimeTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jdbi.v3.core.Jdbi;

final class DbSchedulerQueue implements TaskQueue {
    static final String SCHEMA = """
            CREATE TABLE IF NOT EXISTS scheduled_tasks (
              task_name TEXT NOT NULL, task_instance TEXT NOT NULL, task_data BYTEA,
              execution_time TIMESTAMPTZ NOT NULL, picked BOOLEAN NOT NULL, picked_by TEXT,
              last_success TIMESTAMPTZ, last_failure TIMESTAMPTZ, consecutive_failures INT, last_heartbeat TIMESTAMPTZ,
              version BIGINT NOT NULL, priority SMALLINT, PRIMARY KEY (task_name, task_instance));
            CREATE INDEX IF NOT EXISTS execution_time_idx ON scheduled_tasks (execution_time);
            """;

    private final boolean onPostgres;
    private final DataSource source;
    private final Jdbi jdbi;
    private final JdbcCustomization dialect;
    private final JdbcTaskRepository repository;
    private final AtomicLong ids = new AtomicLong();
    private final OneTimeTask<Void> task = Tasks.oneTime("job").execute((instance, context) -> {});

    DbSchedulerQueue(String location) {
        onPostgres = location.startsWith("postgresql:");
        source = onPostgres ? Databases.postgresPool(location) : Databases.sqlitePool(location);
        dialect = onPostgres ? new PostgreSqlJdbcCustomization(false, false) : new SqliteDialect();
        jdbi = Jdbi.create(source);
        jdbi.useHandle(handle -> handle.createScript(SCHEMA).executeAsSeparateStatements());
        TaskResolver resolver = new TaskResolver(SchedulerListeners.NOOP, new SystemClock(), List.of(task));
        repository = new JdbcTaskRepository(
                source,
                false,
                dialect,
                "scheduled_tasks",
                resolver,
                new SchedulerName.Fixed("benchmark"),
                false,
                new SystemClock());
    }

    @Override
    public void cycle() {
        repository.createIfNotExists(new ScheduledTaskInstance(newInstance(), Instant.now()));
        repository.remove(claim());
    }

    /** One thread at a time, as in its scheduler, so that no pick is lost to another thread. */
    private synchronized Execution claim() {
        Instant now = Instant.now();
        return repository.pick(repository.getDue(now, 1).get(0), now).orElseThrow();
    }

    @Override
    public void fill(int count) {
        List<TaskInstance<?>> instances =
                Stream.<TaskInstance<?>>generate(this::newInstance).limit(count).toList();
        SchedulerClient.Builder.create(source, task)
                .jdbcCustomization(dialect)
                .build()
                .scheduleBatch(instances, Instant.now());
    }

    private TaskInstance<Void> newInstance() {
        return task.instance("%012d".formatted(ids.incrementAndGet()));
    }

    @Override
    public AutoCloseable startWorkers(Runnable handler) {
        SchedulerBuilder builder = Scheduler.create(
                        source, Tasks.oneTime("job").execute((instance, context) -> handler.run()))
                .jdbcCustomization(dialect)
                .pollingInterval(Duration.ofMillis(100))
                .threads(10);
        // It fetches up to 500 tasks at once, as kanban does.
        Scheduler scheduler = (onPostgres
                        ? builder.pollUsingLockAndFetch(1, 50)
                        : builder.pollUsingFetchAndLockOnExecute(0.5, 50))
                .build();
        scheduler.start();
        return scheduler::stop;
    }

    @Override
    public boolean isDrained() {
        return jdbi.withHandle(handle -> handle.select("SELECT 1 FROM scheduled_tasks LIMIT 1")
                .mapTo(int.class)
                .findOne()
                .isEmpty());
    }

    private static final class SqliteDialect extends DefaultJdbcCustomization {
        SqliteDialect() {
            super(true);
        }

        @Override
        public boolean supportsExplicitQueryLimitPart() {
            return true;
        }

        @Override
        public String getQueryLimitPart(int limit) {
            return " LIMIT " + limit;
        }
    }
}
