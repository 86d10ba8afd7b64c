package io.kanban.internal.spi;

import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.Run;
import io.kanban.internal.model.Report;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** What a long-lived worker needs: many reports, claims or renewals in one transaction, where a lost claim spoils no other. */
public interface Working {
    /**
     * Records the reports whose claims still hold, then claims.
     *
     * @param starting how many tasks to claim that start at once
     * @param prefetching how many more to claim ahead of their turn; their lapse costs no attempt
     * @param living the runs that this worker still works on, which a stall may have left unrenewed; they are not settled
     */
    List<Claim> exchange(List<Report> reports, ClaimRequest request, int starting, int prefetching, Set<Long> living);

    /** Renews the claims, and returns the runs of those that still hold. The {@code started} runs are no longer prefetched. */
    List<Run> renew(List<Claim> claims, Set<Long> started);

    /** The runs with these ids, as they are now. */
    List<Run> runs(Collection<Long> runIds);

    /** What is left for a claimer of these lanes. It takes no write lock. */
    Supervision.Outlook outlook(ClaimRequest request);
}
