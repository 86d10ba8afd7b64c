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
import io.kanban.internal.engine.review.Verdicts;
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
        return engine.write(write -> {
            List<Task> ended = recordEnds(write, ends);
            return new Pass(ended, attempts(write, claim(write, request)));
        });
    }

    @Override
    public List<Task> preview(DispatchRequest request) {
        List<Long> ids = engine.rehearse(write -> {
            TaskClaimer claimer = new TaskClaimer(write, Claimant.thisDispatcher());
            List<Long> claimed = new ArrayList<>();
            do {
                claimer.claimBest(ClaimFilter.of(request), request.slots() - claimed.size(), 0)
                        .forEach(held -> claimed.add(held.task().id));
                write.flush();
            } while (claimer.stoppedEarly() && claimed.size() < request.slots());
            return claimed;
        });
        return engine.read(context -> context.views(ReadContext.inOrder(ids, context.tasks.read(ids))));
    }

    @Override
    public void started(List<Start> starts) {
        Map<Long, Start> byRun = new HashMap<>();
        starts.forEach(start -> byRun.put(start.runId(), start));
        engine.write(write -> {
            for (TaskClaimer.Held held : lock(write, byRun.keySet())) {
                RunRow run = held.run();
                Start start = Objects.requireNonNull(byRun.get(run.id));
                if (run.token.equals(start.token())) {
                    run.process = start.worker().encode();
                    run.pid = start.worker().pid();
                    write.save(run);
                }
            }
            return true;
        });
    }

    @Override
    public List<Attempt> holding() {
        return engine.read(context -> {
            List<RunRow> runs = context.transaction
                    .dao(RunDao.class)
                    .dispatchedOn(context.boardLocation().hostId());
            runs.sort(Comparator.comparingLong(run -> run.id));
            return attempts(context, paired(context.tasks.read(taskIds(runs)), runs));
        });
    }

    @Override
    public Optional<Instant> renewLeases() {
        return engine.write(write -> write
                .transaction
                .dao(RunDao.class)
                .renewDispatched(
                        write.boardLocation().hostId(),
                        write.now,
                        write.transaction.dialect().forUpdateSkipLocked())
                .stream()
                .min(Comparator.naturalOrder())
                .map(Instant::ofEpochMilli));
    }

    @Override
    public Outlook outlook(DispatchRequest request) {
        return engine.read(context -> ClaimForecast.ahead(context, ClaimFilter.of(request)));
    }

    @Override
    public void announce(DispatchRequest capacity, Instant startedAt, @Nullable String problem) {
        String stored = problem == null ? null : Checks.storable(problem, Checks.MAX_LINE_CHARS);
        engine.write(write -> {
            write.transaction
                    .dao(DispatcherDao.class)
                    .save(new DispatcherDao.Announcement(
                            write.boardLocation().hostId(),
                            engine.hostName(),
                            Claimant.thisProcess().encode(),
                            capacity.slots(),
                            capacity.lanes(),
                            capacity.batch(),
                            startedAt.toEpochMilli(),
                            write.now,
                            stored));
            return true;
        });
    }

    @Override
    public void withdraw() {
        engine.write(write -> {
            write.transaction
                    .dao(DispatcherDao.class)
                    .delete(
                            write.boardLocation().hostId(),
                            Claimant.thisProcess().encode());
            return true;
        });
    }

    @Override
    public Optional<String> storedLogTail(long runId) {
        return engine.read(context -> context.transaction.dao(RunDao.class).logTail(runId));
    }

    @Override
    public boolean ranHere(long runId) {
        return engine.read(context -> context.runs.byIds(List.of(runId)).stream()
                .anyMatch(run -> run.hostId.equals(context.boardLocation().hostId())));
    }

    private static List<TaskClaimer.Held> claim(WriteContext write, DispatchRequest request) {
        return new TaskClaimer(write, Claimant.thisDispatcher()).claimBest(ClaimFilter.of(request), request.slots(), 0);
    }

    private static List<Task> recordEnds(WriteContext write, List<AttemptEnd> ends) {
        Map<Long, AttemptEnd> byRun = new HashMap<>();
        ends.forEach(end -> byRun.putIfAbsent(end.runId(), end));
        List<TaskRow> tasks = new ArrayList<>();
        for (TaskClaimer.Held held : lock(write, byRun.keySet())) {
            RunRow run = held.run();
            AttemptEnd end = Objects.requireNonNull(byRun.get(run.id));
            if (!end.isOf(run.id, run.token)) {
                continue;
            }
            if (run.holding) {
                recordEnd(write, held.task(), run, end);
            }
            tasks.add(held.task());
        }
        write.flush();
        return write.views(tasks);
    }

    private static void recordEnd(WriteContext write, TaskRow task, RunRow run, AttemptEnd end) {
        run.holding = false;
        // A suspended worker is killed as a matter of course, so its exit code would only mislead.
        run.exitCode = RunOutcome.SUSPENDED.text().equals(run.outcome) ? null : end.exitCode();
        run.pid = end.pid() != null ? end.pid() : run.pid;
        write.save(run);
        String tail = end.logTail();
        if (tail != null) {
            write.transaction.dao(RunDao.class).storeLogTail(run.id, storedTail(tail));
        }
        if (!run.isOpen()) {
            write.event(task.id, run.id, "freed", Map.of());
            return;
        }
        RunEnd ending = ExitRules.ending(end, task, run, write.lane(task.lane()));
        if (ending.outcome() == RunOutcome.COMPLETED && !run.reported) {
            AttemptEnd.Written written = Objects.requireNonNullElse(end.result(), new AttemptEnd.Written(null, null));
            task.result = written.text();
            if (written.problem() != null) {
                // Another attempt would repeat the work, and a success would give the children a damaged result.
                ending = RunEnd.permanent(
                        RunOutcome.FAILED, "the work was done, but its result file was refused: " + written.problem());
            }
        }
        if (ending.outcome() == RunOutcome.SENT_BACK) {
            Verdicts.sendBack(write, task);
        }
        RunFinisher.settle(write, task, run, ending);
        if (ending.outcome() == RunOutcome.DEFERRED) {
            LanesFacet.update(
                    write,
                    run.lane,
                    "lane_cooling",
                    lane -> lane.coolingUntil = write.now + ExitRules.COOL_DOWN_MILLIS);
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
    private static List<TaskClaimer.Held> lock(WriteContext write, Collection<Long> runIds) {
        List<RunRow> runs = write.runs.byIds(runIds);
        List<TaskRow> tasks = write.tasks.lock(taskIds(runs));
        return paired(tasks, write.transaction.dialect().writersOverlap() ? write.runs.byIds(runIds) : runs);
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

    private static List<Attempt> attempts(ReadContext context, List<TaskClaimer.Held> held) {
        List<Attempt> attempts = new ArrayList<>();
        for (Claim claim : TaskClaimer.views(context, held)) {
            Definition task = held.get(attempts.size()).task().definition;
            RunRow run = held.get(attempts.size()).run();
            LaneRow lane = context.lane(task.lane);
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
