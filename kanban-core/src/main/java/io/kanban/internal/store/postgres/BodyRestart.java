package io.kanban.internal.store.postgres;

/**
 * Thrown to run a transaction's body again, because something that it assumed, such as the lane settings, turned out to
 * be out of date. It is not a failure.
 */
final class BodyRestart extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean forArrivals;

    BodyRestart() {
        this(false);
    }

    private BodyRestart(boolean forArrivals) {
        super(null, null, false, false);
        this.forArrivals = forArrivals;
    }

    /** What callers have committed must be taken in before the body runs again. */
    static BodyRestart forArrivals() {
        return new BodyRestart(true);
    }

    boolean isForArrivals() {
        return forArrivals;
    }
}
