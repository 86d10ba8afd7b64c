package io.kanban.internal.store.postgres;

/** A body started on a guess that was wrong, and must run again. Nothing has failed. */
final class BodyRestart extends RuntimeException {
    private static final long serialVersionUID = 1L;

    BodyRestart() {
        super(null, null, false, false);
    }
}
