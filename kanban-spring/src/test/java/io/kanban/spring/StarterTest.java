package io.kanban.spring;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.InvalidInputException;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.RunOutcomes;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.testing.PostgresCluster;
import io.kanban.worker.ManualClock;
import io.kanban.worker.TaskContext;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Real applications. The build runs this class once on Boot 3 and once on Boot 4. */
class StarterTest {
    private static final Shop.Mail MAIL = new Shop.Mail("ann", Instant.parse("2030-01-01T00:00:00Z"), List.of(1, 2));
    private static final String BY_HAND = "kanban.worker.enabled=false";

    @TempDir
    Path directory;

    private ConfigurableApplicationContext application;
    private String schema;

    @EnableAutoConfiguration
    static class Application {}

    static class StoppedTime {
        @Bean
        ManualClock clock() {
            return ManualClock.at(Instant.parse("2030-03-30T12:00:00Z"));
        }
    }

    static class Ledger {
        private final JdbcTemplate jdbc;

        Ledger(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
        }

        @KanbanJob(value = "book", transactional = true)
        String book(TaskContext job) {
            jdbc.update("INSERT INTO orders VALUES ('booked')");
            if (job.run().number() == 1) {
                throw new IllegalStateException("first try");
            }
            return "booked";
        }
    }

    static class TwoPayloads {
        @KanbanJob("odd")
        void odd(String one, String other) {}
    }

    @Test
    void theBuildGivesEachRunItsOwnBoot() {
        assertEquals(
                System.getProperty("boot.version", SpringBootVersion.getVersion()), SpringBootVersion.getVersion());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void workExistsOnlyIfItsTransactionCommits(boolean boardInDatabase) {
        // With auto-commit on, the pool would commit by accident whatever was left on a connection.
        String strictPool = "spring.datasource.hikari.auto-commit=false";
        start(boardInDatabase ? onServer(BY_HAND, strictPool) : withOutbox(BY_HAND, strictPool), Shop.class);
        Shop shop = bean(Shop.class);
        Jobs jobs = bean(Jobs.class);
        assertThrows(
                IllegalStateException.class,
                () -> shop.order(MAIL, () -> {
                    jobs.enqueue("note", "never");
                    throw new IllegalStateException("out of stock");
                }));
        shop.order(MAIL, () -> {
            jobs.enqueue(jobs.task("ship", "").key("order-1").build());
            jobs.signal("order-1", "shipped", "parcel 7");
            application.publishEvent(new Shop.Placed("from a listener"));
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    jobs.enqueue("note", "after the commit");
                }
            });
        });

        assertEquals(4, jobs.worker().runReady());
        assertEquals(1, shop.orders());
        assertEquals(3, shop.seen().size());
        assertTrue(shop.seen().containsAll(List.of(MAIL, "from a listener", "after the commit")));
        assertEquals("parcel 7", board().tasks().get("order-1").result().orElseThrow());
        assertEquals(1, board().tasks().count(TaskQuery.builder().build()).get(TaskStatus.READY));
        assertTrue(ofType("mail").result().orElseThrow().contains("\"sentAt\":\"2030-01-01T00:00:00Z\""));
    }

    /** Ten transactions hold every connection at once, so one that needed a second would never get it. */
    @Test
    void moreRequestsThanConnectionsDoNotStall() {
        start(onServer("spring.datasource.hikari.maximum-pool-size=10", BY_HAND), Shop.class);
        Phaser allInside = new Phaser(10) {
            @Override
            protected boolean onAdvance(int phase, int parties) {
                return true;
            }
        };
        ExecutorService requests = Executors.newCachedThreadPool();
        try {
            IntStream.range(0, 12)
                    .mapToObj(request -> CompletableFuture.runAsync(
                            () -> bean(TransactionTemplate.class).executeWithoutResult(transaction -> {
                                allInside.awaitAdvance(allInside.arrive());
                                bean(Shop.class).order(MAIL, () -> {});
                                application.publishEvent(new Shop.Placed("from a listener"));
                            }),
                            requests))
                    .toList()
                    .forEach(CompletableFuture::join);
        } finally {
            requests.shutdownNow();
        }

        assertEquals(24, bean(Jobs.class).worker().runReady());
    }

    /** The pool has one connection, so the calls after the commit must use the transaction's too. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void workJoinsATransactionOfHibernates(boolean boardInDatabase) {
        String[] settings = {BY_HAND, "spring.datasource.hikari.maximum-pool-size=1"};
        start(boardInDatabase ? onServer(settings) : withOutbox(settings), Jpa.class, Shop.class);
        Jobs jobs = bean(Jobs.class);
        EntityManager entities = SharedEntityManagerCreator.createSharedEntityManager(bean(EntityManagerFactory.class));

        // Hibernate writes the order only at the commit, which then fails, because the name is too long.
        assertThrows(
                DataAccessException.class,
                () -> bean(TransactionTemplate.class).executeWithoutResult(transaction -> {
                    entities.persist(new Jpa.Order("x".repeat(51)));
                    jobs.enqueue("note", "never");
                }));
        bean(TransactionTemplate.class).executeWithoutResult(transaction -> {
            jobs.enqueue("note", "never");
            transaction.setRollbackOnly();
        });
        bean(Shop.class).order(MAIL, () -> {
            entities.persist(new Jpa.Order("bob"));
            application.publishEvent(new Shop.Placed("from a listener"));
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    jobs.enqueue("note", "after the commit");
                }
            });
        });

        assertEquals(3, jobs.worker().runReady());
        assertEquals(
                Set.of(MAIL, "from a listener", "after the commit"),
                Set.copyOf(bean(Shop.class).seen()));
        assertEquals(2, bean(Shop.class).orders());
    }

    @Test
    void aTestRunsWhatHandlersPutInTheOutbox() {
        start(withOutbox(BY_HAND), Shop.class);
        bean(RelayLifecycle.class).stop();
        bean(Jobs.class).enqueue("countdown", 3);

        assertEquals(4, bean(Jobs.class).worker().runReady());
    }

    @Test
    void anotherDatabasesTransactionIsRefused() {
        start(withOutbox(BY_HAND, "spring.datasource.hikari.auto-commit=false"));
        TransactionTemplate other = new TransactionTemplate(
                new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:other")));

        assertThrows(
                InvalidInputException.class,
                () -> other.executeWithoutResult(transaction -> bean(Jobs.class).enqueue("note", "never committed")));
    }

    @Test
    void aWeekPassesWithoutWaiting() {
        start(onServer(BY_HAND, "kanban.retention=3"), Shop.class, Ledger.class, StoppedTime.class);
        Jobs jobs = bean(Jobs.class);
        long ship = jobs.enqueue("ship", "").id();
        long book = jobs.enqueue("book", "").id();
        long garbled = board().tasks()
                .create(NewTask.titled("x").type("mail").payload("{").build())
                .id();

        jobs.worker().runFor(Duration.ofDays(1), bean(ManualClock.class));
        assertEquals(1, bean(Shop.class).orders());
        assertEquals("booked", board().tasks().get(book).result().orElseThrow());
        assertEquals(1, board().tasks().runs(garbled).size());
        assertTrue(board().tasks().get(garbled).lastError().orElseThrow().contains("does not decode"));
        // The clocks go forward that night, so two o'clock is the end of the gap.
        assertEquals(List.of("2030-03-31T01:00:00Z"), bean(Shop.class).seen());

        bean(ManualClock.class).advance(Duration.ofDays(6));
        jobs.worker().runReady();
        assertEquals("late", board().tasks().get(ship).result().orElseThrow());
        assertTrue(board().tasks().find(Long.toString(book)).isEmpty());
    }

    @Test
    void theTraceMetersAndHealthFollowAJob() throws Exception {
        start(onServer(), Shop.class);
        Jobs jobs = bean(Jobs.class);
        NewTask task = jobs.task("trace", "").key("traced").build();
        String trace = Observation.createNotStarted("request", bean(ObservationRegistry.class))
                .observe(() -> {
                    bean(TransactionTemplate.class).executeWithoutResult(transaction -> jobs.enqueue(task));
                    return bean(Tracer.class).currentSpan().context().traceId();
                });
        await().atMost(Duration.ofMinutes(1)).until(() -> ofType("trace").status() == TaskStatus.DONE);

        assertEquals(trace, ofType("trace").result().orElseThrow());
        assertFalse(jobs.enqueue(task).differs());
        MeterRegistry meters = bean(MeterRegistry.class);
        assertEquals(
                1,
                meters.get("kanban.job")
                        .tags("type", "trace", "outcome", "completed")
                        .timer()
                        .count());
        assertEquals(1, meters.get("kanban.tasks").tag("status", "done").gauge().value());
        assertTrue(health().startsWith("UP") && health().contains("done=1"), health());

        PostgresCluster.shared().query("UPDATE board_" + schema + ".board SET board_id = 'another'");
        await().atMost(Duration.ofMinutes(1)).until(() -> health().startsWith("DOWN"));
    }

    @Test
    void aShutdownAwaitsAShortJobAndReturnsALongOne() {
        start(withOutbox("spring.lifecycle.timeout-per-shutdown-phase=4s"), Shop.class);
        long polite = bean(Jobs.class).enqueue("slow", "polite").id();
        long stubborn = bean(Jobs.class).enqueue("slow", "stubborn").id();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> bean(Shop.class).seen().size() == 2);
        application.close();

        try (Board board = Kanban.open(directory.resolve("board"))) {
            assertEquals(TaskStatus.DONE, board.tasks().get(polite).status());
            assertEquals(TaskStatus.READY, board.tasks().get(stubborn).status());
            assertEquals(
                    RunOutcomes.INTERRUPTED,
                    board.tasks().runs(stubborn).get(0).outcome().orElseThrow());
        }
    }

    @Test
    void flywayCanCreateTheBoard() throws Exception {
        List<String> properties = onServer(
                "kanban.create=false", "spring.flyway.enabled=true", "spring.flyway.locations=filesystem:" + directory);
        Files.writeString(directory.resolve("V1__kanban.sql"), Kanban.ddl("board_" + schema));
        Files.writeString(directory.resolve("V2__mine.sql"), "CREATE TABLE mine (id int)");
        start(properties);

        assertTrue(board().tasks().create(NewTask.titled("works").build()).created());
        assertEquals(List.of("0"), PostgresCluster.shared().query("SELECT count(*) FROM " + schema + ".mine"));
    }

    @Test
    void aMistakeStopsTheStartAndIsNamed() {
        assertTrue(refusal(withOutbox(), TwoPayloads.class).contains("TwoPayloads.odd may take only a payload"));
        assertTrue(refusal(withOutbox(), Ledger.class).contains("Ledger.book is transactional"));
        assertTrue(
                refusal(withOutbox("nightly=0 0 2 * * *"), Shop.class).contains("Shop.nightly has a @KanbanSchedule"));
    }

    @AfterEach
    void stop() {
        if (application != null) {
            application.close();
        }
    }

    private List<String> onServer(String... more) {
        PostgresCluster cluster = PostgresCluster.shared();
        schema = cluster.newSchema();
        cluster.query("CREATE SCHEMA " + schema);
        return with(
                more,
                "spring.datasource.url=" + cluster.jdbcUrl() + "&currentSchema=" + schema,
                "kanban.schema=board_" + schema);
    }

    /** With no URL, Boot starts an H2 database in memory. */
    private List<String> withOutbox(String... more) {
        return with(more, "kanban.board=" + directory.resolve("board"));
    }

    private static List<String> with(String[] more, String... properties) {
        return Stream.concat(Stream.of(properties), Stream.of(more)).toList();
    }

    private void start(List<String> properties, Class<?>... beans) {
        application = new SpringApplicationBuilder(Application.class)
                .sources(beans)
                .web(WebApplicationType.NONE)
                .registerShutdownHook(false)
                .properties("spring.main.banner-mode=off", "logging.level.root=off", "spring.flyway.enabled=false")
                .properties(Jpa.NOT_BY_BOOT)
                .properties(properties.toArray(String[]::new))
                .run();
    }

    private String refusal(List<String> properties, Class<?> bean) {
        return NestedExceptionUtils.getMostSpecificCause(
                        assertThrows(RuntimeException.class, () -> start(properties, bean)))
                .getMessage();
    }

    /** By reflection, because the indicator's type differs between the two versions of Boot. */
    private String health() throws ReflectiveOperationException {
        Object indicator = application.getBean("kanbanHealthIndicator");
        return indicator
                .getClass()
                .getInterfaces()[0]
                .getMethod("health")
                .invoke(indicator)
                .toString();
    }

    private Task ofType(String type) {
        return board().tasks()
                .list(TaskQuery.builder().type(type).build())
                .findFirst()
                .orElseThrow();
    }

    private Board board() {
        return bean(Board.class);
    }

    private <T> T bean(Class<T> type) {
        return application.getBean(type);
    }
}
