package io.kanban.internal.rules;

/**
 * Decides when a silent library worker counts as vanished. Its silence alone proves nothing, because the database may
 * have been down. So others check on it every few seconds, each time with a write, and only the time that these writes
 * cover counts against it: the board worked then, and the worker could have reached it.
 */
public final class WorkerSilence {
    /** How often a worker gives a sign of life. */
    public static final long SIGN_MILLIS = 10_000;

    /** The silence after which the checks begin. */
    public static final long SILENT_MILLIS = 2 * SIGN_MILLIS;

    public static final long CHECK_MILLIS = 2_000;

    /** How long a worker must be missed. A live one has tried three times by then. */
    public static final long MISSED_MILLIS = 35_000;

    /** The most that one check counts for, so that a board which is up only for moments convinces nobody. */
    private static final long MOST_PER_CHECK_MILLIS = 5_000;

    /** A check that is later than this may follow an outage, so the count starts again. */
    private static final long OUTAGE_MILLIS = 15_000;

    /** No worker is given up sooner than this after its last sign of life. */
    public static final long LEAST_MILLIS = SILENT_MILLIS + MISSED_MILLIS - MOST_PER_CHECK_MILLIS;

    private WorkerSilence() {}

    /** For how long the worker has been missed, after a check that was due at {@code checkAt}. */
    public static long missedAfterCheck(long missedMillis, long checkAt, long now) {
        long late = now - checkAt;
        return late > OUTAGE_MILLIS ? 0 : missedMillis + Math.min(CHECK_MILLIS + late, MOST_PER_CHECK_MILLIS);
    }

    public static boolean hasVanished(long missedMillis) {
        return missedMillis >= MISSED_MILLIS;
    }
}
