package io.kanban;

/**
 * The work of a step.
 *
 * @param <E> what it may throw
 */
@FunctionalInterface
public interface StepBody<E extends Exception> {
    /**
     * Does the work, and returns up to 1 MiB of text to store.
     *
     * @param key the same in every try of this step. A crash just before the step is stored makes it run again, so give
     *     the key to outside services as an idempotency key.
     */
    String run(String key) throws E;
}
