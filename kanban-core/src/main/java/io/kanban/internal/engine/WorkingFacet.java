package io.kanban.internal.engine;

import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.Run;
import io.kanban.internal.model.Report;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.spi.Working;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** The use cases of {@link Working}. */
final class WorkingFacet implements Working {
    private final Engine engine;
    private final String workerId = "worker " + Tokens.next();

    WorkingFacet(Engine engine) {
        this.engine = engine;
    }

    @Override
    public List<Claim> exchange(
            List<Report> reports, ClaimRequest request, int starting, int prefetching, Set<Long> living) {
        Claimant claimant = Claimant.of(request, engine.actor()).asWorker(workerId);
        return engine.write(change -> {
            Reporting.recordCurrent(change, reports, living);
            return starting + prefetching == 0
                    ? List.of()
                    : Claiming.views(
                            change,
                            new Claiming(change, claimant)
                                    .sparing(living)
                                    .claimBest(Demand.of(request), starting, prefetching));
        });
    }

    @Override
    public List<Run> renew(List<Claim> claims, Set<Long> started) {
        return engine.write(change -> {
            Reporting reporting = new Reporting(
                    change, claims.stream().map(claim -> claim.task().id()).toList());
            List<Run> renewed = new ArrayList<>();
            for (Claim claim : claims) {
                RunRow run = reporting.currentRun(claim.ref());
                if (run != null) {
                    run.prefetched &= !started.contains(run.id);
                    run.renew(change.now);
                    change.save(run);
                    renewed.add(change.view(run));
                }
            }
            return renewed;
        });
    }

    @Override
    public List<Run> runs(Collection<Long> runIds) {
        return engine.read(
                scope -> scope.runs.byIds(runIds).stream().map(scope::view).toList());
    }

    @Override
    public Supervision.Outlook outlook(ClaimRequest request) {
        return engine.read(scope -> Looking.ahead(scope, Demand.of(request)));
    }
}
