package io.kanban.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a bean's method the handler of the tasks of one type.
 *
 * <p>The method may take the payload and a {@link io.kanban.worker.TaskContext}, in any order. It may return nothing, an
 * {@link io.kanban.worker.Outcome}, or the task's result. A {@code String} is taken and stored as it is, and any other
 * class as JSON. An exception is a failed attempt.
 *
 * <pre>{@code
 * @KanbanJob("send-mail")
 * void send(Mail mail) { ... }
 * }</pre>
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface KanbanJob {
    /** The type's name, which is stored with its tasks. */
    String value();

    /**
     * Whether to run the method in a transaction that also completes the task, so that its writes happen exactly once.
     * An exception or a failed outcome rolls it back. The board must be in the application's own database.
     */
    boolean transactional() default false;
}
