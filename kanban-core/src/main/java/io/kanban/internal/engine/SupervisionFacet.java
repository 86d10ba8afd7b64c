package io.kanban.internal.engine;

import io.kanban.Claim;
import io.kanban.Task;
import io.kanban.internal.engine.admission.ClaimFilter;
import io.kanban.internal.engine.claims.ClaimForecast;
import io.kanban.internal.engine.claims.Claimant;
import io.kanban.internal.engine.claims.TaskClaimer;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.lanes.LanesFacet;
import io.kanban.internal.engine.runs.RunFinisher;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.rules.ExitRules;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.AttemptEnd;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.store.dao.DispatcherDao;
import io.kanban.internal.store.dao.RunDao;
import io.kanban.internal.text.Checks;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The use cases of {@link Supervision}. */
final class SupervisionFacet implements Supervision {
    private static final int MOST_TAIL_BYTES = 64 << 10;
    private static final String CUT_MARK =
            "[kanban] earlier output is cut: the board stores the last 64 KiB of a log\n";

    private final Engine engine;

    SupervisionFacet(Engine engine) {
        this.engine = engine;
    }

    @Override
    public Pass pass(List<AttemptEnd> ends, DispatchRequest request) {
        return engine.write(change -> {
            List<Task> ended = recordEnds(change, ends);
            return new Pass(ended, attempts(change, claim(change, request)));
        });
    }

    @Override
    public List<Task> preview(DispatchRequest request) {
        List<Long> ids = engine.rehearse(change ->
                claim(change, request).stream().map(held -> held.task().id).toList());
        return engine.read(scope -> scope.views(ReadContext.inOrder(ids, scope.tasks.read(ids))));
    }

    @Override
    public void started(List<Start> starts) {
        Map<Long, Start> byRun = new HashMap<>();
        starts.forEach(start -> byRun.put(start.runId(), start));
        engine.write(change -> {
            for (TaskClaimer.Held held : lock(change, byRun.keySet())) {
                RunRow run = held.run();
                Start start = Objects.requireNonNull(byRun.get(run.id));
                if (run.token.equals(start.token())) {
                    run.process = start.worker().encode();
                    run.pid = start.worker().pid();
                    change.save(run);
                }
            }
            return true;
        });
    }

    @Override
    public List<Attempt> holding() {
        return engine.read(scope -> {
            List<RunRow> runs = scope.transaction
                    .dao(RunDao.class)
                    .dispatchedOn(scope.site().hostId());
            runs.sort(Comparator.comparingLong(run -> run.id));
            return attempts(scope, paired(scope.tasks.read(taskIds(runs)), runs));
        });
    }

    @Override
    public Optional<Instant> renewLeases() {
        return engine.write(change -> change
                .transaction
                .dao(RunDao.class)
                .renewDispatched(
                        change.site().hostId(),
                        change.now,
                        change.transaction.dialect().forUpdateSkipLocked())
                .stream()
                .min(Comparator.naturalOrder())
                .map(Instant::ofEpochMilli));
    }

    @Override
    public Outlook outlook(DispatchRequest request) {
        return engine.read(scope -> ClaimForecast.ahead(scope, ClaimFilter.of(request)));
    }

    @Override
    public void announce(DispatchRequest capacity, Instant startedAt, @Nullable String problem) {
        String stored = problem == null ? null : Checks.storable(problem, Checks.MAX_LINE_CHARS);
        engine.write(change -> {
            change.transaction
                    .dao(DispatcherDao.class)
                    .save(new DispatcherDao.Announcement(
                            change.site().hostId(),
                            engine.hostName(),
                            Claimant.thisProcess().encode(),
                            capacity.slots(),
                            capacity.lanes(),
                            capacity.batch(),
                            startedAt.toEpochMilli(),
                            change.now,
                            stored));
            return true;
        });
    }

    @Override
    public void withdraw() {
        engine.write(change -> {
            change.transaction
                    .dao(DispatcherDao.class)
                    .delete(change.site().hostId(), Claimant.thisProcess().encode());
            return true;
        });
    }

    @Override
    public Optional<String> storedLogTail(long runId) {
        return engine.read(scope -> scope.transaction.dao(RunDao.class).logTail(runId));
    }

    @Override
    public boolean ranHere(long runId) {
        return engine.read(scope -> scope.runs.byIds(List.of(runId)).stream()
                .anyMatch(run -> run.hostId.equals(scope.site().hostId())));
    }

    private static List<TaskClaimer.Held> claim(WriteContext change, DispatchRequest request) {
        return new TaskClaimer(change, Claimant.thisDispatcher())
                .claimBest(ClaimFilter.of(request), request.slots(), 0);
    }

    private static List<Task> recordEnds(WriteContext change, List<AttemptEnd> ends) {
        Map<Long, AttemptEnd> byRun = new HashMap<>();
        ends.forEach(end -> byRun.putIfAbsent(end.runId(), end));
        List<TaskRow> tasks = new ArrayList<>();
        for (TaskClaimer.Held held : lock(change, byRun.keySet())) {
            RunRow run = held.run();
            AttemptEnd end = Objects.requireNonNull(byRun.get(run.id));
            if (!end.isOf(run.id, run.token)) {
                continue;
            }
            if (run.holding) {
                recordEnd(change, held.task(), run, end);
            }
            tasks.add(held.task());
        }
        change.flush();
        return change.views(tasks);
    }

    private static void recordEnd(WriteContext change, TaskRow task, RunRow run, AttemptEnd end) {
        run.holding = false;
        run.exitCode = end.exitCode();
        run.pid = end.pid() != null ? end.pid() : run.pid;
        change.save(run);
        String tail = end.logTail();
        if (tail != null) {
            change.transaction.dao(RunDao.class).storeLogTail(run.id, storedTail(tail));
        }
        if (!run.isOpen()) {
            change.event(task.id, run.id, "freed", Map.of());
            return;
        }
        RunEnd ending = ExitRules.ending(end, task, run, change.lane(task.lane()));
        if (ending.outcome() == RunOutcome.COMPLETED && !run.reported) {
            task.result = null;
        }
        RunFinisher.settle(change, task, run, ending);
        if (ending.outcome() == RunOutcome.DEFERRED) {
            LanesFacet.update(
                    change,
                    run.lane,
                    "lane_cooling",
                    lane -> lane.coolingUntil = change.now + ExitRules.COOL_DOWN_MILLIS);
        }
    }

    private static String storedTail(String tail) {
        byte[] bytes = tail.getBytes(StandardCharsets.UTF_8);
        if (bytes.length <= MOST_TAIL_BYTES) {
            return Checks.storable(tail, MOST_TAIL_BYTES);
        }
        int kept = MOST_TAIL_BYTES - CUT_MARK.length();
        String end = new String(bytes, bytes.length - kept, kept, StandardCharsets.UTF_8);
        // The cut may have split a character.
        return CUT_MARK + Checks.storable(end.replaceFirst("^\uFFFD{1,3}", ""), kept);
    }

    /** The runs that exist, each read after its task was locked. */
    private static List<TaskClaimer.Held> lock(WriteContext change, Collection<Long> runIds) {
        List<RunRow> runs = change.runs.byIds(runIds);
        List<TaskRow> tasks = change.tasks.lock(taskIds(runs));
        return paired(tasks, change.transaction.dialect().writersOverlap() ? change.runs.byIds(runIds) : runs);
    }

    private static List<Long> taskIds(List<RunRow> runs) {
        return runs.stream().map(run -> run.taskId).toList();
    }

    private static List<TaskClaimer.Held> paired(List<TaskRow> tasks, List<RunRow> runs) {
        Map<Long, TaskRow> byId = ReadContext.byId(tasks);
        return runs.stream()
                .map(run -> new TaskClaimer.Held(Objects.requireNonNull(byId.get(run.taskId)), run))
                .toList();
    }

    private static List<Attempt> attempts(ReadContext scope, List<TaskClaimer.Held> held) {
        List<Attempt> attempts = new ArrayList<>();
        for (Claim claim : TaskClaimer.views(scope, held)) {
            Definition task = held.get(attempts.size()).task().definition;
            RunRow run = held.get(attempts.size()).run();
            LaneRow lane = scope.lane(task.lane);
            attempts.add(new Attempt(
                    claim.task(),
                    claim.run(),
                    run.token,
                    EffectiveSettings.command(task, lane),
                    EffectiveSettings.directory(task, lane),
                    lane.mustReport,
                    identity(run.claimer).orElse(new ProcessIdentity("-", "unseen", 0, 0)),
                    identity(run.process).orElse(null),
                    run.reported,
                    run.overruled));
        }
        return attempts;
    }

    private static Optional<ProcessIdentity> identity(@Nullable String stored) {
        return stored == null ? Optional.empty() : ProcessIdentity.decode(stored);
    }
}
