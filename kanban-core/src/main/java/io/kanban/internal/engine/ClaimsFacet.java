package io.kanban.internal.engine;

import io.kanban.Claim;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Claims;
import io.kanban.Completion;
import io.kanban.ConflictException;
import io.kanban.CreatedTask;
import io.kanban.Explanation;
import io.kanban.NewTask;
import io.kanban.Run;
import io.kanban.StepBody;
import io.kanban.Task;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import io.kanban.internal.engine.admission.ClaimFilter;
import io.kanban.internal.engine.arrivals.JoinedTasks;
import io.kanban.internal.engine.claims.ClaimForecast;
import io.kanban.internal.engine.claims.Claimant;
import io.kanban.internal.engine.claims.OutcomeRecorder;
import io.kanban.internal.engine.claims.TaskClaimer;
import io.kanban.internal.engine.context.ChangeWait;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.flow.ProgressRecorder;
import io.kanban.internal.engine.lanes.LanesFacet;
import io.kanban.internal.engine.query.StatusExplainer;
import io.kanban.internal.engine.tasks.SubtaskCreator;
import io.kanban.internal.model.ClaimReport;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks arguments, runs each use case of {@link Claims} in its transaction, and does the waiting. */
final class ClaimsFacet implements Claims {
    /** How soon to look again after another claimer has won the task that was seen. */
    private static final Duration AFTER_A_LOST_RACE = Duration.ofMillis(10);

    private final Engine engine;

    ClaimsFacet(Engine engine) {
        this.engine = engine;
    }

    @Override
    public Optional<Claim> claim(ClaimRequest request) {
        Required.argument("request", request);
        return first(claimMany(request, 1));
    }

    @Override
    public List<Claim> claimMany(ClaimRequest request, int most) {
        Required.argument("request", request);
        Checks.atLeast("the number of tasks to claim", most, 1);
        List<Claim> claims = tryClaim(request, most);
        if (!claims.isEmpty() || request.maxWait().isZero()) {
            return claims;
        }
        ChangeWait waiter = new ChangeWait(engine, request.maxWait());
        Duration pause;
        do {
            pause = engine.read(context -> untilWorthClaiming(context, request));
            if (pause.isZero()) {
                claims = tryClaim(request, most);
                pause = AFTER_A_LOST_RACE;
            }
        } while (claims.isEmpty() && waiter.pause(pause));
        return claims;
    }

    @Override
    public Claim claimTask(long taskId, ClaimRequest request) {
        Required.argument("request", request);
        ChangeWait waiter = new ChangeWait(engine, request.maxWait());
        while (true) {
            Claimant claimant = Claimant.of(request, engine.actor());
            Optional<Claim> claim = engine.write(write -> {
                requireLane(write, taskId, request);
                requireType(write, taskId, request);
                return first(TaskClaimer.views(
                        write,
                        new TaskClaimer(write, claimant)
                                .claimTask(taskId).stream().toList()));
            });
            if (claim.isPresent()) {
                return claim.get();
            }
            Explanation why = engine.read(context -> new StatusExplainer(context).explain(taskId));
            if (why.task().verify().isPresent()) {
                throw new ConflictException(
                        "not_claimable", "task " + taskId + " has verify, so only a dispatcher can run it", null);
            }
            if (why.task().status().isFinal() || !waiter.pause()) {
                throw new ConflictException(
                        "not_claimable", "task " + taskId + " cannot be claimed. " + why.message(), null);
            }
        }
    }

    @Override
    public Run heartbeat(ClaimRef claim) {
        Required.argument("claim", claim);
        return heartbeat(claim, null, null);
    }

    @Override
    public Run heartbeat(ClaimRef claim, @Nullable Duration lease, @Nullable String note) {
        Required.argument("claim", claim);
        Duration length = lease == null ? null : Checks.positive("lease", lease);
        String text = note == null ? null : Checks.note(note);
        return engine.write(write ->
                write.view(new OutcomeRecorder(write, List.of(claim.taskId())).heartbeat(claim, length, text)));
    }

    @Override
    public Task complete(ClaimRef claim, @Nullable String result) {
        Required.argument("claim", claim);
        return complete(Completion.of(claim).withResult(result));
    }

    @Override
    public Task complete(Completion completion) {
        Required.argument("completion", completion);
        return record(ClaimReport.of(completion));
    }

    @Override
    public void completeWithin(Connection connection, ClaimRef claim, @Nullable String result) {
        new JoinedTasks(engine, connection).complete(claim, result);
    }

    @Override
    public List<Task> completeAll(List<Completion> completions) {
        Required.argument("completions", completions);
        List<ClaimReport> reports = completions.stream().map(ClaimReport::of).toList();
        return engine.write(write -> recordAll(write, reports));
    }

    @Override
    public Optional<Claim> completeAndClaim(Completion completion, ClaimRequest next) {
        Required.argument("completion", completion);
        Required.argument("next", next);
        Claimant claimant = Claimant.of(next, engine.actor());
        Claimed claimed = engine.write(write -> {
            OutcomeRecorder.recordAll(write, List.of(ClaimReport.of(completion)));
            return claimBest(write, ClaimFilter.of(next), List.of(claimant), 1);
        });
        return first(claimed.claims().isEmpty() && claimed.stoppedEarly() ? tryClaim(next, 1) : claimed.claims());
    }

    @Override
    public Task fail(ClaimRef claim, @Nullable String error) {
        Required.argument("claim", claim);
        return end(claim, RunEnd.of(RunOutcome.FAILED, error));
    }

    @Override
    public Task failPermanently(ClaimRef claim, @Nullable String error) {
        Required.argument("claim", claim);
        return end(claim, RunEnd.permanent(RunOutcome.FAILED, error));
    }

    @Override
    public Task release(ClaimRef claim) {
        Required.argument("claim", claim);
        return end(claim, RunEnd.of(RunOutcome.RELEASED, null));
    }

    @Override
    public Task defer(ClaimRef claim, Duration delay) {
        Required.argument("claim", claim);
        Required.argument("delay", delay);
        return end(claim, RunEnd.deferred(delay));
    }

    @Override
    public Task deferLane(ClaimRef claim, Duration delay) {
        Required.argument("claim", claim);
        Required.argument("delay", delay);
        ClaimReport report = ClaimReport.of(claim, RunEnd.deferred(Checks.positive("delay", delay)));
        return engine.write(write -> {
            Task task = recordAll(write, List.of(report)).get(0);
            LanesFacet.pauseAtLeast(write, task.lane(), delay);
            return task;
        });
    }

    @Override
    public Task block(ClaimRef claim, String reason) {
        Required.argument("claim", claim);
        Required.argument("reason", reason);
        return end(claim, RunEnd.blocked(reason));
    }

    @Override
    public CreatedTask spawn(ClaimRef claim, NewTask subtask) {
        Required.argument("subtask", subtask);
        return spawnAll(claim, List.of(subtask)).get(0);
    }

    @Override
    public List<CreatedTask> spawnAll(ClaimRef claim, List<NewTask> subtasks) {
        Required.argument("claim", claim);
        Required.argument("subtasks", subtasks);
        List<NewTask> fixed = List.copyOf(subtasks);
        return engine.write(write -> SubtaskCreator.spawn(write, claim, fixed));
    }

    @Override
    public WaitAnswer await(ClaimRef claim, Wait wait) {
        Required.argument("claim", claim);
        Required.argument("wait", wait);
        return new FlowFacet(engine).await(claim, wait);
    }

    @Override
    public <E extends Exception> String step(ClaimRef claim, String name, StepBody<E> body) throws E {
        Required.argument("claim", claim);
        Required.argument("name", name);
        Required.argument("body", body);
        return new FlowFacet(engine).step(claim, name, body);
    }

    @Override
    public void progress(ClaimRef claim, long done, @Nullable Long total, @Nullable String note) {
        Required.argument("claim", claim);
        engine.write(write -> {
            ProgressRecorder.record(write, claim, done, total, note);
            return true;
        });
    }

    private List<Claim> tryClaim(ClaimRequest request, int most) {
        Claimant claimant = Claimant.of(request, engine.actor());
        ClaimFilter filter = ClaimFilter.of(request);
        Claimed claimed;
        do {
            claimed = most == 1
                    ? engine.writeMerging(
                            List.of(request.lanes(), request.types()),
                            claimant,
                            (write, claimants) -> claimOneEach(write, filter, claimants))
                    : engine.write(write -> claimBest(write, filter, List.of(claimant), most));
        } while (claimed.claims().isEmpty() && claimed.stoppedEarly());
        return claimed.claims();
    }

    private static Claimed claimBest(WriteContext write, ClaimFilter filter, List<Claimant> claimants, int most) {
        TaskClaimer claimer = new TaskClaimer(write, claimants);
        List<Claim> claims = TaskClaimer.views(write, claimer.claimBest(filter, most, 0));
        return new Claimed(claims, claimer.stoppedEarly());
    }

    private static Duration untilWorthClaiming(ReadContext context, ClaimRequest request) {
        Supervision.Outlook outlook = ClaimForecast.ahead(context, ClaimFilter.of(request));
        long next = outlook.nextChange().map(Instant::toEpochMilli).orElse(Long.MAX_VALUE);
        return outlook.claimable() ? Duration.ZERO : Duration.ofMillis(Math.max(1, next - context.now));
    }

    private static void requireLane(ReadContext context, long taskId, ClaimRequest request) {
        if (!request.lanes().isEmpty()) {
            String lane = context.task(taskId).lane();
            if (!request.lanes().contains(lane)) {
                throw new ConflictException(
                        "not_claimable",
                        "task " + taskId + " is in lane " + lane + ", not in " + String.join(" or ", request.lanes()),
                        null);
            }
        }
    }

    /** A claim by id that names no type takes a task of any type, as it takes one with a command. */
    private static void requireType(ReadContext context, long taskId, ClaimRequest request) {
        if (!request.types().isEmpty()) {
            String type = context.task(taskId).definition.type;
            if (type == null || !request.types().contains(type)) {
                throw new ConflictException(
                        "not_claimable",
                        "task " + taskId + " has " + (type == null ? "no type" : "type " + type)
                                + ", and the claim is for " + String.join(" or ", request.types()),
                        null);
            }
        }
    }

    private Task end(ClaimRef claim, RunEnd ending) {
        return record(ClaimReport.of(claim, ending));
    }

    private Task record(ClaimReport report) {
        return engine.writeMerging("report", report, ClaimsFacet::recordAll);
    }

    private static List<Task> recordAll(WriteContext write, List<ClaimReport> reports) {
        return write.views(OutcomeRecorder.recordAll(write, reports));
    }

    private static List<Claimed> claimOneEach(WriteContext write, ClaimFilter filter, List<Claimant> claimants) {
        Claimed all = claimBest(write, filter, claimants, claimants.size());
        List<Claimed> each = new ArrayList<>(claimants.size());
        for (int i = 0; i < claimants.size(); i++) {
            each.add(new Claimed(
                    i < all.claims().size() ? List.of(all.claims().get(i)) : List.of(), all.stoppedEarly()));
        }
        return each;
    }

    private static Optional<Claim> first(List<Claim> claims) {
        return claims.isEmpty() ? Optional.empty() : Optional.of(claims.get(0));
    }

    record Claimed(List<Claim> claims, boolean stoppedEarly) {}
}
