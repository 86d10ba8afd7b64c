package io.kanban.internal.store.postgres;

/**
 * Thrown to run a transaction's body again, because something that it assumed, such as the lane settings, turned out to
 * be out of date. It is not a failure.
 */
final class BodyRestart extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BodyRestart() {
        super(null, null, false, false);
    }
}
