package io.kanban.internal.store.sqlite;

/** Damage that this package's own checks found, on its way to {@link OpenFiles#explain}. */
final class Damage extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Damage(String reason) {
        super(reason);
    }
}
