package io.kanban.web;

import static io.kanban.web.Route.API;
import static io.kanban.web.Route.TASK;

import io.kanban.Claim;
import io.kanban.ClaimRef;
import io.kanban.ClaimRequest;
import io.kanban.Claims;
import io.kanban.Completion;
import io.kanban.format.Releases;
import io.kanban.format.field.RequestArguments;
import io.kanban.format.json.TaskJson;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The routes with which a worker claims a task and reports on it. */
final class WorkerRoutes {
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);
    /** How often a waiting claim looks whether its client is still there. */
    private static final Duration LOOK_EVERY = Duration.ofSeconds(5);

    private final WaitingRequests waiters;

    WorkerRoutes(WaitingRequests waiters) {
        this.waiters = waiters;
    }

    List<Route> all() {
        return List.of(
                Route.post(API + "/claims", this::claimAny, "lanes", "types", "wait", "lease", "worker"),
                Route.post(TASK + "/claim", this::claimThis, "wait", "lease", "worker"),
                Route.post(TASK + "/heartbeat", WorkerRoutes::heartbeat, "token", "force", "lease", "note"),
                Route.post(
                        TASK + "/complete",
                        WorkerRoutes::complete,
                        "token",
                        "force",
                        "result",
                        "successors",
                        "if_version"),
                Route.post(TASK + "/fail", WorkerRoutes::fail, "token", "force", "error", "permanent", "if_version"),
                Route.post(
                        TASK + "/release", WorkerRoutes::release, "token", "force", "for", "pause_lane", "if_version"),
                Route.post(TASK + "/block", WorkerRoutes::block, "token", "force", "reason", "if_version"));
    }

    private void claimAny(Exchange call) throws IOException {
        RequestArguments body = call.body();
        ClaimRequest.Builder request = terms(body);
        Duration wait = waitOf(body);
        Optional<Claim> claim = call.board().claims().claim(request.build());
        if (claim.isEmpty() && !wait.isZero()) {
            claim = deliverable(call, waiters.during(() -> awaitClaim(call, request, wait)));
        }
        answer(call, claim);
    }

    private static Optional<Claim> awaitClaim(Exchange call, ClaimRequest.Builder request, Duration wait) {
        long deadline = System.nanoTime() + wait.toNanos();
        for (long left = wait.toNanos(); left > 0; left = deadline - System.nanoTime()) {
            Duration slice = Duration.ofNanos(Math.min(left, LOOK_EVERY.toNanos()));
            Optional<Claim> claim =
                    call.board().claims().claim(request.maxWait(slice).build());
            if (claim.isPresent() || Thread.currentThread().isInterrupted() || call.clientLeft()) {
                return claim;
            }
        }
        return Optional.empty();
    }

    private void claimThis(Exchange call) throws IOException {
        RequestArguments body = call.body();
        ClaimRequest request = terms(body).maxWait(waitOf(body)).build();
        WaitingRequests.Wait<Optional<Claim>> claim =
                () -> Optional.of(call.board().claims().claimTask(call.id(), request));
        answer(call, request.maxWait().isZero() ? claim.run() : deliverable(call, waiters.during(claim)));
    }

    /**
     * Releases the claim if the client has stopped waiting. Otherwise it would hold the task for a whole lease, and
     * then cost an attempt.
     */
    private static Optional<Claim> deliverable(Exchange call, Optional<Claim> claim) {
        if (claim.isPresent() && call.clientLeft()) {
            call.board().claims().release(claim.get().ref());
            return Optional.empty();
        }
        return claim;
    }

    private static void answer(Exchange call, Optional<Claim> claim) throws IOException {
        if (claim.isPresent()) {
            call.reply(claim.get(), TaskJson::claim);
        } else {
            call.http().status(204);
        }
    }

    private static ClaimRequest.Builder terms(RequestArguments body) {
        ClaimRequest.Builder request = ClaimRequest.builder();
        body.texts("lanes").forEach(request::lane);
        body.texts("types").forEach(request::type);
        body.duration("lease").ifPresent(request::lease);
        body.text("worker").ifPresent(request::worker);
        return request;
    }

    private static Duration waitOf(RequestArguments body) {
        Duration wait = body.duration("wait").orElse(Duration.ZERO);
        if (wait.compareTo(LONGEST_WAIT) > 0) {
            throw Checks.invalid("wait may be at most " + Durations.format(LONGEST_WAIT));
        }
        return wait;
    }

    private static ClaimRef claimOf(Exchange call, RequestArguments body) {
        String token = body.text("token").orElse(null);
        if (token != null && body.flag("force")) {
            throw Checks.invalid("give token or force, not both");
        }
        if (token != null) {
            return ClaimRef.of(call.id(), token);
        }
        return body.flag("force") ? ClaimRef.forced(call.id()) : ClaimRef.withoutToken(call.id());
    }

    private static void heartbeat(Exchange call) throws IOException {
        RequestArguments body = call.body();
        call.reply(
                call.board()
                        .claims()
                        .heartbeat(
                                claimOf(call, body),
                                body.duration("lease").orElse(null),
                                body.text("note").orElse(null)),
                TaskJson::run);
    }

    private static void complete(Exchange call) throws IOException {
        RequestArguments body = call.body();
        Completion completion = Completion.of(claimOf(call, body))
                .withResult(body.textOrJson("result").orElse(null))
                .withSuccessors(TaskRoutes.definitions(call.taskFields(), body.list("successors")));
        call.reply(call.boardAsSeen(body).claims().complete(completion), TaskJson::task);
    }

    private static void fail(Exchange call) throws IOException {
        RequestArguments body = call.body();
        Claims claims = call.boardAsSeen(body).claims();
        ClaimRef claim = claimOf(call, body);
        String error = body.text("error").orElse(null);
        call.reply(
                body.flag("permanent") ? claims.failPermanently(claim, error) : claims.fail(claim, error),
                TaskJson::task);
    }

    private static void release(Exchange call) throws IOException {
        RequestArguments body = call.body();
        Claims claims = call.boardAsSeen(body).claims();
        ClaimRef claim = claimOf(call, body);
        Duration delay = body.duration("for").orElse(null);
        call.reply(Releases.release(claims, claim, delay, body.flag("pause_lane")), TaskJson::task);
    }

    private static void block(Exchange call) throws IOException {
        RequestArguments body = call.body();
        call.reply(
                call.boardAsSeen(body).claims().block(claimOf(call, body), body.requiredText("reason")),
                TaskJson::task);
    }
}
