package io.kanban.internal.store.sqlite.files;

/** Damage that this package's own checks found, on its way to {@link io.kanban.internal.store.sqlite.OpenFiles#explain}. */
public final class DetectedDamage extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DetectedDamage(String reason) {
        super(reason);
    }
}
