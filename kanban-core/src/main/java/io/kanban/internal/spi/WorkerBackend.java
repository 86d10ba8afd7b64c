package io.kanban.internal.spi;

import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.internal.model.ClaimReport;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * The board as a library worker uses it: many reports, claims or renewals in one transaction, where one lost claim does
 * not fail the others. A run that is claimed here holds its task until it is reported here, even if somebody else
 * settles it meanwhile. Runs are matched by their tokens, because a restored board may use their ids again.
 */
public interface WorkerBackend {
    /** A handler's word on its progress, or its log. */
    record Note(Claim claim, String text) {}

    /** A backend that claims tasks without a type too, beside the types of a request. */
    WorkerBackend takingUntyped();

    /**
     * Records the reports whose claims still hold, then claims.
     *
     * @param starting how many tasks to claim that start at once
     * @param prefetching how many more to claim ahead of their turn; their lapse costs no attempt
     * @param held what this worker still works on. These runs keep their tasks even if they are reported or a stall has
     *     left them unrenewed, and their tasks are not claimed a second time even if another claimer has expired them.
     */
    List<Claim> exchange(
            List<ClaimReport> reports, ClaimRequest request, int starting, int prefetching, Collection<Claim> held);

    /** Lists this worker on the board, or records that it still lives. False if the board's format has no such list. */
    boolean announce(ClaimRequest request, int concurrency);

    /** Takes this worker off the list. */
    void withdraw();

    /** Releases the other runs that were claimed through this object, as by a commit that got no answer. */
    void releaseAllBut(Collection<Claim> held);

    /**
     * Renews the runs that still hold their tasks. It waits for no row, and returns the ids of the runs that it passed
     * over because another writer has them.
     *
     * @param started the runs that are no longer merely prefetched
     */
    Set<Long> renew(List<Claim> claims, Set<Long> started);

    /** The ids of those runs whose handlers may go on: they have no outcome yet, or have completed themselves. */
    Set<Long> undisturbedRuns(List<Claim> claims);

    /** Stores the logs of the runs that still hold their tasks. Like {@link #renew}, it returns the busy runs' ids. */
    Set<Long> storeLogs(List<Note> logs);

    /** Appends the notes of open runs as events, and returns the ids of those runs. */
    Set<Long> note(List<Note> notes);

    /** What is left for a claimer of these lanes, apart from what it holds. It takes no write lock. */
    Supervision.Outlook outlook(ClaimRequest request, Collection<Claim> held);
}
