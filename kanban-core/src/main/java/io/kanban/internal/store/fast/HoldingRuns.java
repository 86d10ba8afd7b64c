package io.kanban.internal.store.fast;

import io.kanban.internal.store.RunColumns;

/**
 * The conditions by which a claim finds certain holding runs. Format 2 has an index for each, so that a claim costs the
 * same however many runs there are. On format 1, each reads all holding runs.
 */
final class HoldingRuns {
    private static final HoldingRuns UNINDEXED = new HoldingRuns(RunColumns.HOLDING, "");
    private static final HoldingRuns INDEXED = new HoldingRuns("holding = 1", " AND holding + 0 = 1");

    /** A run that is not for this host's dispatcher to settle. Takes this host's id. */
    final String canLapse;

    /** Such a run whose lease is over. Takes the time and this host's id. */
    final String lapsed;

    /** A run that is tied to a claimer's process on this host. Takes this host's id. */
    final String watched;

    final String lingering;

    /** @param byLease repeats the condition of PostgreSQL's index of leases */
    private HoldingRuns(String holding, String byLease) {
        String notOurs = " AND (dispatched = 0 OR host_id <> ?)";
        String handlerHost = "'" + RunColumns.HANDLER_HOST + "'";
        canLapse = holding + byLease + notOurs;
        lapsed = holding + byLease + " AND lease_expires_at <= ?" + notOurs;
        watched = holding + " AND process > '' AND CASE dispatched WHEN 0 THEN " + handlerHost
                + " || host_id ELSE host_id END = " + handlerHost + " || ?";
        lingering = holding + " AND outcome > ''";
    }

    static HoldingRuns of(int format) {
        return format < 2 ? UNINDEXED : INDEXED;
    }
}
