package io.kanban.spring;

import io.kanban.Board;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.worker.JobHandler;
import io.kanban.worker.JobType;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import io.kanban.worker.WorkerListener;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.util.ReflectionUtils;

/** Finds the annotated methods once every bean exists, stores their schedules, and builds workers that run them. */
final class JobRegistry implements SmartInitializingSingleton {
    private static final JobType<String> RETENTION = JobType.of("kanban-retention");
    private static final Duration RETENTION_PERIOD = Duration.ofHours(1);

    private final ConfigurableListableBeanFactory beans;
    private final BoardSetup setup;
    private final KanbanProperties properties;
    private final PayloadMapper payloads;
    private final Map<String, JobMethod> methods = new LinkedHashMap<>();

    JobRegistry(
            ConfigurableListableBeanFactory beans,
            BoardSetup setup,
            KanbanProperties properties,
            PayloadMapper payloads) {
        this.beans = beans;
        this.setup = setup;
        this.properties = properties;
        this.payloads = payloads;
    }

    @Override
    public void afterSingletonsInstantiated() {
        for (String name : beans.getBeanNamesForType(Object.class)) {
            if (!ScopedProxyUtils.isScopedTarget(name)) {
                annotatedMethods(name).forEach(method -> add(new JobMethod(beans.getBean(name), method, payloads)));
            }
        }
        Map<String, NewSchedule> schedules = new LinkedHashMap<>();
        methods.forEach(
                (type, method) -> method.schedule(text -> Objects.requireNonNull(beans.resolveEmbeddedValue(text)))
                        .ifPresent(schedule -> schedules.put(type, schedule)));
        if (properties.retention() != null) {
            schedules.put(RETENTION.name(), retentionSchedule());
        }
        schedules.forEach(setup.board().schedules()::set);
    }

    boolean hasWork() {
        return !methods.isEmpty() || properties.retention() != null;
    }

    Worker.Builder worker() {
        Board board = setup.board();
        KanbanProperties.WorkerProperties settings = properties.worker();
        Worker.Builder worker =
                Worker.on(board).concurrency(settings.concurrency()).prefetch(settings.prefetch());
        settings.lanes().forEach(worker::lane);
        methods.values().forEach(method -> worker.handle(method.type(), handler(method)));
        Duration retention = properties.retention();
        if (retention != null) {
            worker.handle(
                    RETENTION,
                    (nothing, job) -> Outcome.done(
                            "removed " + board.maintenance().gc(retention).tasks() + " tasks"));
        }
        beans.getBeanProvider(WorkerListener.class).orderedStream().forEach(worker::listener);
        return worker;
    }

    private Set<Method> annotatedMethods(String beanName) {
        Class<?> type = AutoProxyUtils.determineTargetClass(beans, beanName);
        if (type == null
                || !AnnotationUtils.isCandidateClass(type, List.of(KanbanJob.class, KanbanSchedule.class))
                || type.getName().startsWith("org.springframework.")) {
            return Set.of();
        }
        return MethodIntrospector.selectMethods(type, (ReflectionUtils.MethodFilter)
                method -> AnnotatedElementUtils.hasAnnotation(method, KanbanJob.class)
                        || AnnotatedElementUtils.hasAnnotation(method, KanbanSchedule.class));
    }

    private void add(JobMethod method) {
        if (methods.putIfAbsent(method.type().name(), method) != null) {
            throw method.invalid("handles the type " + method.type() + ", which another method handles too");
        } else if (method.isTransactional() && !setup.sharesDatabase()) {
            throw method.invalid("is transactional, which needs the board in the application's PostgreSQL database");
        }
    }

    private JobHandler<Object> handler(JobMethod method) {
        return method.isTransactional()
                ? new TransactionalHandler(
                        method,
                        setup.board(),
                        Objects.requireNonNull(setup.dataSource()),
                        beans.getBean(PlatformTransactionManager.class))
                : method;
    }

    /** It goes in a lane that this application's worker takes from. */
    private NewSchedule retentionSchedule() {
        NewTask.Builder task = RETENTION.task("");
        properties.worker().lanes().stream().findFirst().ifPresent(task::lane);
        return NewSchedule.every(RETENTION_PERIOD)
                .zone(ZoneId.of("UTC"))
                .keep(1)
                .task(task.build())
                .build();
    }
}
