package io.kanban.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a {@link KanbanJob} on a schedule, once for each instant however many instances there are. The schedule has the
 * job's name, and its tasks have no payload. Each text may hold {@code ${placeholders}}.
 *
 * <pre>{@code
 * @KanbanJob("clean-up")
 * @KanbanSchedule(cron = "0 2 * * *", zone = "Europe/Berlin")
 * void cleanUp() { ... }
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface KanbanSchedule {
    /** Five cron fields, without the seconds that Spring's own have. Give this or {@link #every}. */
    String cron() default "";

    /** A period such as {@code 10m}. */
    String every() default "";

    /** By default UTC, so that instances with different settings agree. */
    String zone() default "UTC";

    /** The lane of its tasks. */
    String lane() default "default";

    /** See {@link io.kanban.NewSchedule.Builder#missed}. */
    String missed() default "latest";

    /** See {@link io.kanban.NewSchedule.Builder#overlap}. */
    String overlap() default "skip";
}
