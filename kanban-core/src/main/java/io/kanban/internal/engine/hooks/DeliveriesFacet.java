package io.kanban.internal.engine.hooks;

import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.spi.Deliveries;
import io.kanban.internal.store.hooks.DeliveryDao;
import io.kanban.internal.store.hooks.HookRow;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The use cases of {@link Deliveries}. */
public final class DeliveriesFacet implements Deliveries {
    private final Engine engine;
    private final HookMatcher matcher;
    private @Nullable WebhookLoop loop;

    public DeliveriesFacet(Engine engine, HookMatcher matcher) {
        this.engine = engine;
        this.matcher = matcher;
    }

    @Override
    public void sendWhile(BooleanSupplier wanted) throws InterruptedException {
        if (loop == null) {
            loop = new WebhookLoop(engine);
        }
        loop.runWhile(wanted);
    }

    @Override
    public List<String> commandLanes() {
        return engine.read(HookRows::all).stream()
                .filter(hook -> hook.runsCommand() && !hook.paused())
                .map(HookRow::deliveryLane)
                .toList();
    }

    @Override
    public void endGathering() {
        while (engine.read(HookRows::all).stream().anyMatch(hook -> hook.gatherUntil() != null && !hook.paused())) {
            engine.write(write -> {
                HookRows.lock(write).endGathering(write.now);
                return true;
            });
            matcher.catchUp();
        }
    }

    @Override
    public boolean anyUntriedSince(Instant since, boolean withCommands, Instant waitUntil) {
        return engine.read(context -> HookRows.all(context).stream()
                .filter(hook -> hook.url() != null || (withCommands && hook.runsCommand()))
                .filter(hook -> canStart(context, hook))
                .filter(hook ->
                        !isResting(context, hook, context.now) || isWorthWaitingFor(context, hook, since, waitUntil))
                .anyMatch(hook -> context.transaction
                        .dao(DeliveryDao.class)
                        .anyUntried(
                                hook.deliveryLane(),
                                since.toEpochMilli(),
                                context.now,
                                context.boardLocation().hostId())));
    }

    /** A receiver that has let a post time out in every slot would cost a timeout for each few of its deliveries. */
    private static boolean isWorthWaitingFor(ReadContext context, HookRow hook, Instant since, Instant waitUntil) {
        return !isResting(context, hook, waitUntil.toEpochMilli())
                && context.transaction.dao(DeliveryDao.class).countTimedOut(hook.deliveryLane(), since.toEpochMilli())
                        < WebhookLoop.SLOTS_OF_A_HOOK;
    }

    private static boolean isResting(ReadContext context, HookRow hook, long time) {
        return DeliveryMoves.isResting(context.lane(hook.deliveryLane()), time);
    }

    private static boolean canStart(ReadContext context, HookRow hook) {
        LaneRow lane = context.lane(hook.deliveryLane());
        return !hook.paused()
                && !lane.paused
                && !Integer.valueOf(0).equals(lane.limit)
                && hook.runsCommand() != lane.command.isEmpty();
    }
}
