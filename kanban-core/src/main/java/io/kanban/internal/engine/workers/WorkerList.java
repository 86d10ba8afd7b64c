package io.kanban.internal.engine.workers;

import io.kanban.ClaimRequest;
import io.kanban.WorkerInfo;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.process.Liveness;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.Processes;
import io.kanban.internal.rules.WorkerSilence;
import io.kanban.internal.store.fast.WorkerTable;
import io.kanban.internal.store.workers.WorkerDao;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The board's list of library workers. A board of format 1 has none, and is not upgraded for it. */
public final class WorkerList {
    private WorkerList() {}

    public static boolean exists(ReadContext context) {
        return context.transaction.format() >= WorkerDao.FORMAT;
    }

    /** Lists the worker, or records that it still lives. */
    public static void announce(
            WriteContext write,
            String id,
            ProcessIdentity process,
            ClaimRequest request,
            boolean untyped,
            int concurrency) {
        new WorkerTable(write.transaction)
                .save(new WorkerDao.Listing(
                        id,
                        request.worker().orElse(write.engine.actor()),
                        write.engine.hostName(),
                        process.encode(),
                        concurrency,
                        request.lanes(),
                        request.types(),
                        untyped,
                        write.now,
                        write.now,
                        write.now + WorkerSilence.SILENT_MILLIS,
                        0));
    }

    /** A worker that leaves a task behind stays listed, so that the task is freed as if it had vanished. */
    public static void withdraw(WriteContext write, String id) {
        if (SilentWorkers.heldBy(write, id).isEmpty()) {
            new WorkerTable(write.transaction).delete(id);
        }
    }

    /** The workers that are not known to be dead. */
    public static List<WorkerInfo> read(ReadContext context) {
        if (!exists(context) || !new WorkerTable(context.transaction).any()) {
            return List.of();
        }
        List<WorkerDao.Listing> rows = context.transaction.dao(WorkerDao.class).all();
        Map<String, Integer> held = context.transaction.dao(WorkerDao.class).heldCounts();
        List<WorkerInfo> workers = new ArrayList<>();
        for (WorkerDao.Listing row : rows) {
            ProcessIdentity.decode(row.process())
                    .filter(process -> Processes.probe(process) != Liveness.DEAD)
                    .ifPresent(process ->
                            workers.add(view(row, process.pid(), held.getOrDefault(row.id(), 0), context.now)));
        }
        return List.copyOf(workers);
    }

    /** What is wrong with the worker that has this id, if it is listed. */
    public static Optional<String> problemOf(ReadContext context, String id) {
        return exists(context)
                ? context.transaction.dao(WorkerDao.class).seenAt(id).flatMap(at -> problem(context.now - at))
                : Optional.empty();
    }

    private static Optional<String> problem(long silence) {
        return silence < WorkerSilence.SILENT_MILLIS
                ? Optional.empty()
                : Optional.of("no sign of life for " + Durations.roughly(Duration.ofMillis(silence)));
    }

    private static WorkerInfo view(WorkerDao.Listing row, long pid, int running, long now) {
        return new ListedWorker(
                row.name(),
                row.host(),
                pid,
                row.concurrency(),
                running,
                row.lanes(),
                row.types(),
                row.untyped(),
                Instant.ofEpochMilli(row.startedAt()),
                Instant.ofEpochMilli(row.seenAt()),
                problem(now - row.seenAt()));
    }

    private record ListedWorker(
            String name,
            String host,
            long pid,
            int concurrency,
            int running,
            List<String> lanes,
            List<String> types,
            boolean takesUntyped,
            Instant startedAt,
            Instant lastSeenAt,
            Optional<String> problem)
            implements WorkerInfo {}
}
