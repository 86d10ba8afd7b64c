package io.kanban.internal.engine.hooks;

import io.kanban.internal.engine.claims.ClaimForecast;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.hooks.WebhookSender.Claimed;
import io.kanban.internal.engine.hooks.WebhookSender.Sending;
import io.kanban.internal.engine.triggers.BoardTicker;
import io.kanban.internal.spi.ChangeWatcher;
import io.kanban.internal.store.fast.TickerSnapshot;
import io.kanban.internal.store.hooks.HookRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps posts under way for every hook that has a URL. Each hook has slots of its own, and a post holds no thread, so a
 * receiver that hangs delays only its own deliveries. One write records the posts that have ended and claims the next.
 */
final class WebhookLoop {
    /** Named after the public interface, which is what users configure. */
    private static final Logger LOG = LoggerFactory.getLogger("io.kanban.Hooks");

    static final int SLOTS_OF_A_HOOK = 8;

    /** How long the posts under way get to end when the loop stops. Aborting one may make its receiver get it twice. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(1_500);

    /** The least time between two looks at the board, however many commits there are, and the most. */
    private static final long REST_MILLIS = 50;

    private static final long POLL_MILLIS = 1_000;
    private static final long REST_WITHOUT_HOOKS_MILLIS = 1_000;
    private static final long POLL_WITHOUT_HOOKS_MILLIS = 5_000;

    private final Engine engine;
    private final WebhookSender sender;
    private final List<Sending> underWay = new ArrayList<>();
    private final Semaphore answers = new Semaphore(0);
    private final Map<String, String> loggedErrors = new HashMap<>();

    private enum Outlook {
        NO_HOOKS,
        NOTHING_DUE,
        CLAIMABLE
    }

    WebhookLoop(Engine engine) {
        this.engine = engine;
        sender = new WebhookSender(engine);
    }

    /** After an error the posts stay under way, and the next call records them. */
    void runWhile(BooleanSupplier wanted) throws InterruptedException {
        ChangeWatcher changes = new ChangeWatcher(engine.store().wakeups());
        try {
            while (wanted.getAsBoolean()) {
                answers.drainPermits();
                List<Sending> over = underWay.stream().filter(Sending::isOver).toList();
                Outlook outlook = over.isEmpty() ? engine.read(this::outlook) : Outlook.CLAIMABLE;
                if (outlook == Outlook.CLAIMABLE) {
                    exchange(over);
                }
                pause(changes, outlook);
            }
        } catch (InterruptedException stopped) {
            stop();
            throw stopped;
        }
        stop();
    }

    private void pause(ChangeWatcher changes, Outlook outlook) throws InterruptedException {
        boolean unused = outlook == Outlook.NO_HOOKS;
        answers.tryAcquire(unused ? REST_WITHOUT_HOOKS_MILLIS : REST_MILLIS, TimeUnit.MILLISECONDS);
        if (underWay.isEmpty()) {
            changes.await(Duration.ofMillis(unused ? POLL_WITHOUT_HOOKS_MILLIS : POLL_MILLIS));
        }
    }

    private Outlook outlook(ReadContext context) {
        boolean anyHook =
                BoardTicker.snapshot(context).filter(TickerSnapshot::anyHook).isPresent();
        List<HookRow> hooks = anyHook ? hooksWithUrl(context) : List.of();
        if (hooks.isEmpty()) {
            return Outlook.NO_HOOKS;
        }
        List<String> lanes = hooks.stream()
                .filter(hook -> freeSlots(hook, List.of()) > 0)
                .map(HookRow::deliveryLane)
                .toList();
        return !lanes.isEmpty()
                        && ClaimForecast.ahead(context, WebhookSender.filter(lanes))
                                .claimable()
                ? Outlook.CLAIMABLE
                : Outlook.NOTHING_DUE;
    }

    private void exchange(List<Sending> over) {
        List<Claimed> claimed = engine.write(write -> {
            WebhookSender.record(write, over);
            return claim(write, over);
        });
        underWay.removeAll(over);
        over.forEach(this::log);
        for (Claimed delivery : claimed) {
            Sending sending = sender.start(delivery);
            underWay.add(sending);
            CompletableFuture<?> unused = sending.answer().thenRun(answers::release);
        }
    }

    private List<Claimed> claim(WriteContext write, List<Sending> over) {
        List<Claimed> claimed = new ArrayList<>();
        for (HookRow hook : hooksWithUrl(write)) {
            int free = freeSlots(hook, over);
            if (free > 0) {
                claimed.addAll(sender.claimBest(write, hook, free));
            }
        }
        return claimed;
    }

    private static List<HookRow> hooksWithUrl(ReadContext context) {
        return HookRows.all(context).stream().filter(hook -> hook.url() != null).toList();
    }

    private int freeSlots(HookRow hook, List<Sending> over) {
        return hook.paused() ? 0 : SLOTS_OF_A_HOOK - count(hook, underWay) + count(hook, over);
    }

    private static int count(HookRow hook, List<Sending> attempts) {
        return (int) attempts.stream()
                .filter(attempt -> attempt.delivery().hook().name().equals(hook.name()))
                .count();
    }

    /** An error is logged when it first occurs, and not for each of thousands of deliveries. */
    private void log(Sending attempt) {
        String hook = attempt.delivery().hook().name();
        String error = attempt.answer().join().error();
        if (error == null) {
            loggedErrors.remove(hook);
        } else if (!error.equals(loggedErrors.put(hook, error))) {
            LOG.warn("a delivery of hook {} failed: {}", hook, error);
        }
    }

    private void stop() {
        long start = System.nanoTime();
        boolean interrupted = Thread.interrupted();
        while (!underWay.stream().allMatch(Sending::isOver) && System.nanoTime() - start < GRACE_NANOS) {
            try {
                answers.tryAcquire(REST_MILLIS, TimeUnit.MILLISECONDS);
            } catch (InterruptedException later) {
                interrupted = true;
            }
        }
        try {
            if (!underWay.isEmpty()) {
                engine.write(write -> WebhookSender.record(write, underWay));
                underWay.stream().filter(Sending::isOver).forEach(this::log);
            }
        } finally {
            for (Sending attempt : underWay) {
                if (attempt.post() != null) {
                    attempt.post().abort();
                }
            }
            underWay.clear();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
