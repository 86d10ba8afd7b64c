package io.kanban.spring;

import io.kanban.InvalidInputException;
import io.kanban.NewSchedule;
import io.kanban.NewTask;
import io.kanban.worker.JobHandler;
import io.kanban.worker.JobType;
import io.kanban.worker.Outcome;
import io.kanban.worker.PayloadCodec;
import io.kanban.worker.TaskContext;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** One method with {@link KanbanJob}. It is called through the bean's proxy, so {@code @Transactional} and the like apply. */
final class JobMethod implements JobHandler<Object> {
    private final Object bean;
    private final Method declared;
    private final Method invocable;
    private final KanbanJob job;
    private final @Nullable Type payloadType;
    private final PayloadCodec<Object> codec;

    JobMethod(Object bean, Method method, PayloadMapper payloads) {
        this.bean = bean;
        declared = method;
        KanbanJob found = AnnotatedElementUtils.findMergedAnnotation(method, KanbanJob.class);
        if (found == null) {
            throw invalid("has @KanbanSchedule, but no @KanbanJob to name it");
        }
        job = found;
        List<Type> others = Arrays.stream(method.getGenericParameterTypes())
                .filter(type -> type != TaskContext.class)
                .map(type -> GenericTypeResolver.resolveType(type, AopUtils.getTargetClass(bean)))
                .toList();
        if (others.size() > 1) {
            throw invalid("may take only a payload and a TaskContext");
        } else if (Future.class.isAssignableFrom(method.getReturnType())) {
            throw invalid("must finish its work before it returns, so it cannot return a Future");
        }
        payloadType = others.isEmpty() ? null : others.get(0);
        codec = payloads.codec(payloadType == null ? String.class : payloadType);
        invocable = AopUtils.selectInvocableMethod(method, bean.getClass());
        ReflectionUtils.makeAccessible(invocable);
    }

    JobType<Object> type() {
        return JobType.of(job.value(), codec);
    }

    boolean isTransactional() {
        return job.transactional();
    }

    /** Its schedule, if it has one. The function fills in placeholders. */
    Optional<NewSchedule> schedule(UnaryOperator<String> resolve) {
        KanbanSchedule wanted = AnnotatedElementUtils.findMergedAnnotation(declared, KanbanSchedule.class);
        if (wanted == null) {
            return Optional.empty();
        } else if (payloadType != null) {
            throw invalid("is on a schedule, whose tasks have no payload");
        } else if (wanted.cron().isEmpty() == wanted.every().isEmpty()) {
            throw invalid("needs either cron or every in its @KanbanSchedule");
        }
        try {
            NewSchedule.Builder timing = wanted.every().isEmpty()
                    ? NewSchedule.cron(resolve.apply(wanted.cron()))
                    : NewSchedule.every(
                            DurationStyle.detectAndParse(resolve.apply(wanted.every()), ChronoUnit.SECONDS));
            return Optional.of(timing.zone(ZoneId.of(resolve.apply(wanted.zone())))
                    .missed(resolve.apply(wanted.missed()))
                    .overlap(resolve.apply(wanted.overlap()))
                    .task(NewTask.titled(job.value())
                            .type(job.value())
                            .lane(resolve.apply(wanted.lane()))
                            .build())
                    .build());
        } catch (RuntimeException refused) {
            throw invalid("has a @KanbanSchedule that cannot be used: " + refused.getMessage());
        }
    }

    @Override
    public Outcome handle(Object payload, TaskContext context) throws Exception {
        Object[] arguments = Arrays.stream(declared.getParameterTypes())
                .map(type -> type == TaskContext.class ? context : payload)
                .toArray();
        Object returned;
        try {
            returned = invocable.invoke(bean, arguments);
        } catch (InvocationTargetException thrown) {
            ReflectionUtils.rethrowException(thrown.getTargetException());
            throw thrown;
        }
        if (returned instanceof Outcome outcome) {
            return outcome;
        }
        return returned == null ? Outcome.done() : Outcome.done(codec.encode(returned));
    }

    InvalidInputException invalid(String problem) {
        return new InvalidInputException(
                "invalid_input", "the method " + ClassUtils.getQualifiedMethodName(declared) + " " + problem, null);
    }
}
