package io.kanban.spring;

import io.kanban.Board;
import io.kanban.worker.ManualClock;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.concurrent.ThreadFactory;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Provides the {@link Board} and {@link Jobs} beans, and runs the {@link KanbanJob} methods. */
@AutoConfiguration(afterName = "org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration")
@EnableConfigurationProperties(KanbanProperties.class)
@Import({
    JacksonConfiguration.Jackson3.class,
    JacksonConfiguration.Jackson2.class,
    ActuatorConfiguration.Boot3Health.class,
    ActuatorConfiguration.Boot4Health.class,
    ActuatorConfiguration.Meters.class
})
public final class KanbanAutoConfiguration {
    private static final String THREAD_PREFIX = "kanban-job-";

    KanbanAutoConfiguration() {}

    /** Only a {@link ManualClock} replaces the board's time. Any other clock bean would set hosts against each other. */
    @Bean
    @DependsOnDatabaseInitialization
    BoardSetup kanbanBoardSetup(
            KanbanProperties properties, ObjectProvider<DataSource> dataSource, ObjectProvider<ManualClock> clock) {
        return BoardSetup.open(properties, dataSource.getIfUnique(), clock.getIfUnique());
    }

    @Bean(destroyMethod = "")
    Board kanbanBoard(BoardSetup setup, JobObservations observations, RelayLifecycle relay) {
        return JoiningBoard.of(setup.board(), tasks -> new TaskEnqueuer(setup, tasks, observations, relay::wake));
    }

    @Bean
    Jobs kanbanJobs(
            BoardSetup setup,
            JobObservations observations,
            RelayLifecycle relay,
            PayloadMapper payloads,
            JobRegistry registry) {
        return new Jobs(new TaskEnqueuer(setup, setup.board().tasks(), observations, relay::wake), payloads, () -> {
            relay.catchUp();
            return registry.worker().listener(relay.catchingUpAfterEachJob());
        });
    }

    @Bean
    JobObservations kanbanObservations(ObjectProvider<ObservationRegistry> registry) {
        return new JobObservations(registry.getIfUnique(() -> ObservationRegistry.NOOP));
    }

    @Bean
    JobRegistry kanbanJobRegistry(
            ConfigurableListableBeanFactory beans,
            BoardSetup setup,
            KanbanProperties properties,
            PayloadMapper payloads) {
        return new JobRegistry(beans, setup, properties, payloads);
    }

    @Bean
    RelayLifecycle kanbanRelay(BoardSetup setup) {
        return new RelayLifecycle(setup);
    }

    @Bean
    WorkerLifecycle kanbanWorker(JobRegistry registry, KanbanProperties properties, Environment environment) {
        Binder settings = Binder.get(environment);
        boolean virtual = Runtime.version().feature() >= 21
                && settings.bind("spring.threads.virtual.enabled", Boolean.class)
                        .orElse(false);
        ThreadFactory threads = virtual
                ? new VirtualThreadTaskExecutor(THREAD_PREFIX).getVirtualThreadFactory()
                : new CustomizableThreadFactory(THREAD_PREFIX);
        Duration limit = settings.bind("spring.lifecycle.timeout-per-shutdown-phase", Duration.class)
                .orElse(Duration.ofSeconds(30));
        return new WorkerLifecycle(registry, properties.worker().enabled(), threads, limit);
    }
}
