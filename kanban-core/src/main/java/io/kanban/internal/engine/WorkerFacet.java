package io.kanban.internal.engine;

import io.kanban.Claim;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Run;
import io.kanban.internal.engine.ClaimsFacet.Claimed;
import io.kanban.internal.engine.admission.ClaimFilter;
import io.kanban.internal.engine.claims.ClaimForecast;
import io.kanban.internal.engine.claims.Claimant;
import io.kanban.internal.engine.claims.OutcomeRecorder;
import io.kanban.internal.engine.claims.TaskClaimer;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.workers.WorkerList;
import io.kanban.internal.model.ClaimReport;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.spi.WorkerBackend;
import io.kanban.internal.store.dao.RunDao;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The use cases of {@link WorkerBackend}. */
final class WorkerFacet implements WorkerBackend {
    private final Engine engine;
    private final String workerId = Claimant.newWorkerId();
    private final boolean takesUntyped;

    WorkerFacet(Engine engine) {
        this(engine, false);
    }

    private WorkerFacet(Engine engine, boolean takesUntyped) {
        this.engine = engine;
        this.takesUntyped = takesUntyped;
    }

    @Override
    public WorkerBackend takingUntyped() {
        return new WorkerFacet(engine, true);
    }

    @Override
    public List<Claim> exchange(
            List<ClaimReport> reports, ClaimRequest request, int starting, int prefetching, Collection<Claim> held) {
        Claimant claimant = Claimant.of(request, engine.actor()).asWorker(workerId);
        Set<Long> living = runIds(held);
        ClaimFilter filter = filter(request, held);
        List<RunDao.JobLogText> logs = new ArrayList<>();
        for (ClaimReport report : reports) {
            if (report.log() != null) {
                logs.add(logText(report.claim(), report.log()));
            }
        }
        Claimed claimed;
        // A worker that has nothing else to do goes on past a long backlog: it takes an empty answer for "no work".
        do {
            claimed = engine.write(write -> {
                OutcomeRecorder.recordCurrent(write, reports, living);
                store(write, logs);
                if (starting == 0 && prefetching == 0) {
                    return new Claimed(List.of(), false);
                }
                TaskClaimer claimer = new TaskClaimer(write, claimant).sparing(living);
                List<Claim> claims = TaskClaimer.views(write, claimer.claimBest(filter, starting, prefetching));
                return new Claimed(claims, claimer.stoppedEarly());
            });
        } while (claimed.claims().isEmpty() && claimed.stoppedEarly() && reports.isEmpty() && held.isEmpty());
        return claimed.claims();
    }

    @Override
    public boolean announce(ClaimRequest request, int concurrency) {
        // The read spares a board of format 1 the write lock.
        return engine.read(WorkerList::exists)
                && engine.write(write -> {
                    if (WorkerList.exists(write)) {
                        WorkerList.announce(
                                write,
                                workerId,
                                Claimant.thisProcess(),
                                request,
                                takesUntyped || request.types().isEmpty(),
                                concurrency);
                    }
                    return WorkerList.exists(write);
                });
    }

    @Override
    public void withdraw() {
        engine.write(write -> {
            if (WorkerList.exists(write)) {
                WorkerList.withdraw(write, workerId);
            }
            return true;
        });
    }

    @Override
    public void releaseAllBut(Collection<Claim> held) {
        Set<Long> living = runIds(held);
        engine.write(write -> {
            List<ClaimReport> unknown = write.runs.holding().stream()
                    .filter(run -> workerId.equals(run.claimer) && !living.contains(run.id))
                    .map(run ->
                            ClaimReport.of(ClaimRef.of(run.taskId, run.token), RunEnd.of(RunOutcome.RELEASED, null)))
                    .toList();
            OutcomeRecorder.recordCurrent(write, unknown, living);
            return true;
        });
    }

    /** It locks no task, since a large write can hold a task for longer than a lease. */
    @Override
    public Set<Long> renew(List<Claim> claims, Set<Long> started) {
        return engine.write(write -> changeFreeRuns(write, claims, run -> {
            run.prefetched &= !started.contains(run.id);
            run.renew(write.now);
            write.save(run);
        }));
    }

    @Override
    public Set<Long> undisturbedRuns(List<Claim> claims) {
        String completed = RunOutcome.COMPLETED.text();
        return engine.read(context -> ids(own(claims, context.runs::byIds).stream()
                .filter(run -> run.isOpen() || (run.holding && completed.equals(run.outcome) && !run.overruled))
                .toList()));
    }

    /** A run that no longer holds has got its whole log with its report, and this one may be older. */
    @Override
    public Set<Long> storeLogs(List<Note> logs) {
        Map<Long, Note> byRun = new HashMap<>();
        logs.forEach(log -> byRun.put(log.claim().run().id(), log));
        List<Claim> claims = logs.stream().map(Note::claim).toList();
        return engine.write(write -> {
            List<RunDao.JobLogText> free = new ArrayList<>();
            Set<Long> busy = changeFreeRuns(write, claims, run -> {
                Note log = Objects.requireNonNull(byRun.get(run.id));
                free.add(logText(log.claim().ref(), log.text()));
            });
            store(write, free);
            return busy;
        });
    }

    /** Unlike a heartbeat, it leaves the lease alone, and so needs no lock. */
    @Override
    public Set<Long> note(List<Note> notes) {
        return engine.write(write -> {
            Set<Long> open = openRuns(write, notes.stream().map(Note::claim).toList());
            for (Note note : notes) {
                Run run = note.claim().run();
                if (open.contains(run.id())) {
                    write.event(run.taskId(), run.id(), "heartbeat", Map.of("note", note.text()));
                }
            }
            return open;
        });
    }

    @Override
    public Supervision.Outlook outlook(ClaimRequest request, Collection<Claim> held) {
        return engine.read(context -> ClaimForecast.ahead(context, filter(request, held)));
    }

    /** Changes the runs that still hold their tasks, and returns the ids of those that another writer has locked. */
    private static Set<Long> changeFreeRuns(WriteContext write, List<Claim> claims, Consumer<RunRow> change) {
        Set<Long> busy = runIds(claims);
        for (RunRow run : own(claims, write.runs::lockFree)) {
            busy.remove(run.id);
            if (run.holding) {
                change.accept(run);
            }
        }
        if (!busy.isEmpty()) {
            busy.retainAll(ids(own(claims, write.runs::byIds)));
        }
        return busy;
    }

    private static RunDao.JobLogText logText(ClaimRef claim, String log) {
        return new RunDao.JobLogText(claim.taskId(), claim.token().orElseThrow(), log);
    }

    private static void store(WriteContext write, List<RunDao.JobLogText> logs) {
        if (!logs.isEmpty()) {
            write.transaction.dao(RunDao.class).storeJobLogs(logs);
        }
    }

    private ClaimFilter filter(ClaimRequest request, Collection<Claim> held) {
        Set<Long> tasks = held.stream().map(claim -> claim.task().id()).collect(Collectors.toSet());
        ClaimFilter filter = ClaimFilter.of(request).excluding(tasks);
        return takesUntyped ? filter.withUntyped() : filter;
    }

    private static Set<Long> openRuns(ReadContext context, List<Claim> claims) {
        return ids(
                own(claims, context.runs::byIds).stream().filter(RunRow::isOpen).toList());
    }

    /** Reads the claims' runs, and drops any that has the right id but another token. */
    private static List<RunRow> own(List<Claim> claims, Function<Collection<Long>, List<RunRow>> reader) {
        Map<Long, String> tokens = new HashMap<>();
        claims.forEach(claim -> tokens.put(claim.run().id(), claim.ref().token().orElseThrow()));
        return reader.apply(tokens.keySet()).stream()
                .filter(run -> run.token.equals(tokens.get(run.id)))
                .toList();
    }

    private static Set<Long> ids(List<RunRow> runs) {
        return runs.stream().map(run -> run.id).collect(Collectors.toSet());
    }

    private static Set<Long> runIds(Collection<Claim> claims) {
        return claims.stream().map(claim -> claim.run().id()).collect(Collectors.toCollection(HashSet::new));
    }
}
