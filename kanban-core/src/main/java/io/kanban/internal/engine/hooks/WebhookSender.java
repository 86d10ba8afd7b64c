package io.kanban.internal.engine.hooks;

import io.kanban.Claim;
import io.kanban.InvalidInputException;
import io.kanban.internal.engine.admission.ClaimFilter;
import io.kanban.internal.engine.claims.Claimant;
import io.kanban.internal.engine.claims.OutcomeRecorder;
import io.kanban.internal.engine.claims.TaskClaimer;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.lanes.LanesFacet;
import io.kanban.internal.model.ClaimReport;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.store.hooks.HookRow;
import io.kanban.internal.webhook.WebhookAnswer;
import io.kanban.internal.webhook.WebhookPost;
import io.kanban.internal.webhook.WebhookSecret;
import io.kanban.internal.webhook.WebhookUrl;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Makes attempts at deliveries to a URL, inside this process. It claims them as a library worker would, so a kill frees
 * them in the same way.
 */
final class WebhookSender {
    private static final long TIMEOUT_MILLIS = Duration.ofSeconds(15).toMillis();

    /** A lease is this much longer than the timeout, so it never needs renewing. */
    private static final long LEASE_MARGIN_MILLIS = Duration.ofMinutes(1).toMillis();

    private final Engine engine;
    private final String workerId = Claimant.newWorkerId();

    /** A claimed delivery, with its hook as it was at the claim. */
    record Claimed(HookRow hook, Claim claim, Duration timeout) {}

    /** @param post null if the attempt failed before anything was sent */
    record Sending(
            Claimed delivery,
            CompletableFuture<WebhookAnswer> answer,
            @Nullable WebhookPost post) {
        boolean isOver() {
            return answer.isDone();
        }
    }

    WebhookSender(Engine engine) {
        this.engine = engine;
    }

    static ClaimFilter filter(List<String> lanes) {
        return new ClaimFilter(false, lanes, null, Set.of());
    }

    List<Claimed> claimBest(WriteContext write, HookRow hook, int most) {
        return claimed(write, hook, claimer(write, hook).claimBest(filter(List.of(hook.deliveryLane())), most, 0));
    }

    /** Empty if the hook's lane allows no start now. */
    Optional<Claimed> claim(WriteContext write, HookRow hook, long deliveryId) {
        List<TaskClaimer.Held> held =
                claimer(write, hook).claimTask(deliveryId).stream().toList();
        return claimed(write, hook, held).stream().findFirst();
    }

    /** Makes the attempt on this thread, and records it. */
    void sendNow(Claimed delivery) {
        Sending sending = start(delivery);
        sending.answer().join();
        engine.write(write -> record(write, List.of(sending)));
    }

    Sending start(Claimed delivery) {
        HookRow hook = delivery.hook();
        String prefix = DeliveryNames.keyPrefix(hook.name());
        String key = delivery.claim().task().key().orElse("");
        String id = key.startsWith(prefix) ? key.substring(prefix.length()) : "";
        if (!id.matches("\\w+")) {
            return failed(delivery, "it is in a hook's lane, but it is not one of the hook's deliveries");
        }
        try {
            WebhookSecret secret = hook.secretFile() == null
                    ? null
                    : WebhookSecret.read(
                            Path.of(hook.secretFile()),
                            engine.store().boardLocation().stateDirectory());
            WebhookPost post = new WebhookPost(
                    WebhookUrl.parse(Objects.requireNonNull(hook.url())),
                    secret,
                    id,
                    delivery.claim().task().payload().orElse(""),
                    delivery.timeout());
            return new Sending(delivery, post.answer(), post);
        } catch (InvalidInputException unusable) {
            return failed(delivery, unusable.getMessage());
        }
    }

    /** Records the attempts, and does what their receivers asked for. One that is not over counts as interrupted. */
    static boolean record(WriteContext write, List<Sending> attempts) {
        OutcomeRecorder.recordCurrent(
                write,
                attempts.stream()
                        .map(attempt ->
                                ClaimReport.of(attempt.delivery().claim().ref(), ending(attempt)))
                        .toList(),
                Set.of());
        for (Sending attempt : attempts) {
            if (attempt.isOver()) {
                heed(write, attempt.delivery().hook(), attempt.answer().join());
            }
        }
        return true;
    }

    private static RunEnd ending(Sending attempt) {
        if (!attempt.isOver()) {
            return RunEnd.of(RunOutcome.INTERRUPTED, "the program that was sending it stopped");
        }
        WebhookAnswer answer = attempt.answer().join();
        return answer.error() == null
                ? RunEnd.of(RunOutcome.COMPLETED, null)
                : RunEnd.of(answer.timedOut() ? RunOutcome.TIMED_OUT : RunOutcome.FAILED, answer.error());
    }

    /**
     * {@code Retry-After} speaks for the receiver, so it holds back all of the hook's deliveries. So does a timeout, for a
     * moment, which also tells a program that is about to exit not to wait out a timeout for each of them.
     */
    private static void heed(WriteContext write, HookRow hook, WebhookAnswer answer) {
        long pause = answer.timedOut()
                ? DeliveryCreator.FIRST_PAUSE_MILLIS
                : answer.retryAfter().toMillis();
        if (pause == 0 && !answer.gone()) {
            return;
        }
        HookRows.lock(write);
        // The answer says nothing about a URL that the hook has been given since.
        HookRow current = HookRows.find(write, hook.name())
                .filter(found -> Objects.equals(found.url(), hook.url()))
                .orElse(null);
        if (current == null) {
            return;
        }
        if (answer.gone() && !current.paused()) {
            HookRows.pause(write, hook.name(), answer.error());
        }
        if (pause > 0 && !write.lane(hook.deliveryLane()).pausesAt(write.now + pause - 1)) {
            LanesFacet.pauseAtLeast(write, hook.deliveryLane(), Duration.ofMillis(pause));
        }
    }

    private TaskClaimer claimer(WriteContext write, HookRow hook) {
        long lease = timeoutMillis(write, hook) + LEASE_MARGIN_MILLIS;
        return new TaskClaimer(write, new Claimant("hook", lease, false, Claimant.thisProcess(), workerId));
    }

    private static List<Claimed> claimed(WriteContext write, HookRow hook, List<TaskClaimer.Held> held) {
        Duration timeout = Duration.ofMillis(timeoutMillis(write, hook));
        write.flush();
        return TaskClaimer.views(write, held).stream()
                .map(claim -> new Claimed(hook, claim, timeout))
                .toList();
    }

    private static long timeoutMillis(ReadContext context, HookRow hook) {
        return Objects.requireNonNullElse(context.lane(hook.deliveryLane()).timeoutMillis, TIMEOUT_MILLIS);
    }

    private static Sending failed(Claimed delivery, String error) {
        return new Sending(delivery, CompletableFuture.completedFuture(WebhookAnswer.failure(error)), null);
    }
}
