package io.kanban.internal.engine.hooks;

import io.kanban.ConflictException;
import io.kanban.Hook;
import io.kanban.HookSettings;
import io.kanban.Hooks;
import io.kanban.Task;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.Pages;
import io.kanban.internal.engine.context.Tokens;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.lanes.LanesFacet;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.dao.LaneWriter;
import io.kanban.internal.store.hooks.DeliveryDao;
import io.kanban.internal.store.hooks.HookDao;
import io.kanban.internal.store.hooks.HookRow;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The use cases of {@link Hooks}. */
public final class HooksFacet implements Hooks {
    private static final int MOST_HOOKS = 100;
    private static final long COMMAND_TIMEOUT_MILLIS = Duration.ofMinutes(5).toMillis();

    private final Engine engine;
    private final HookMatcher matcher;

    public HooksFacet(Engine engine, HookMatcher matcher) {
        this.engine = engine;
        this.matcher = matcher;
    }

    @Override
    public Hook set(String name, Consumer<HookSettings> settings) {
        HookEdits.checkName(name);
        Required.argument("settings", settings);
        HookEdits edits = new HookEdits();
        settings.accept(edits); // The caller's code runs before the write lock is taken.
        edits.requireComplete(engine.store().boardLocation().stateDirectory());
        if (engine.read(context -> HookRows.find(context, name)).isPresent()) {
            matcher.catchUp(); // What has happened so far is judged by the settings of that time.
        }
        engine.write(write -> save(write, name, edits));
        return get(name);
    }

    @Override
    public Hook get(String name) {
        HookEdits.checkName(name);
        return engine.read(context -> HookView.of(context, HookRows.get(context, name)));
    }

    @Override
    public List<Hook> list() {
        return engine.read(context -> HookRows.all(context).stream()
                .map(hook -> HookView.of(context, hook))
                .toList());
    }

    @Override
    public Hook pause(String name) {
        HookEdits.checkName(name);
        engine.write(write -> {
            if (!lock(write, name).paused()) {
                HookRows.pause(write, name, null);
            }
            return true;
        });
        return get(name);
    }

    @Override
    public Hook resume(String name) {
        HookEdits.checkName(name);
        engine.write(write -> {
            HookRow hook = lock(write, name);
            HookRows.lock(write).resume(name);
            write.event(null, null, "hook_resumed", Map.of("hook", name));
            // A restore pauses every lane, the hook's own among them.
            if (hook.toLane() == null && write.lane(hook.deliveryLane()).paused) {
                LanesFacet.update(write, hook.deliveryLane(), "lane_resumed", lane -> lane.paused = false);
            }
            return true;
        });
        return get(name);
    }

    /** The hook goes last, so that a removal which was killed halfway can be repeated. */
    @Override
    public Hook remove(String name) {
        Hook removed = get(name);
        String lane = DeliveryNames.lane(name);
        for (boolean gone = false; !gone; ) {
            gone = engine.write(write -> {
                lock(write, name);
                if (DeliveryMoves.cancelSome(write, lane)) {
                    return false;
                }
                HookRows.lock(write).delete(name);
                removeLane(write, lane);
                write.event(null, null, "hook_removed", Map.of("hook", name));
                return true;
            });
        }
        return removed;
    }

    @Override
    public Task test(String name) {
        HookEdits.checkName(name);
        Notice notice = new Notice("test", 0, "This is a test of the hook " + name + ".", Map.of("hook", name));
        String occasion = "test " + Tokens.next();
        WebhookSender sender = new WebhookSender(engine);
        record Created(long id, Optional<WebhookSender.Claimed> claimed) {}
        Created created = engine.write(write -> {
            HookRow hook = lock(write, name);
            long id = DeliveryCreator.create(write, hook, Map.of(occasion, notice.at(write.now)))
                    .get(0)
                    .id();
            // Claimed in the same write, so that a running dispatcher cannot take it first.
            return new Created(id, hook.url() == null ? Optional.empty() : sender.claim(write, hook, id));
        });
        created.claimed().ifPresent(sender::sendNow);
        return engine.read(context -> context.view(context.task(created.id())));
    }

    @Override
    public Stream<Task> deliveries(String name) {
        return deliveries(name, Long.MAX_VALUE);
    }

    @Override
    public Stream<Task> deliveries(String name, long beforeId) {
        HookEdits.checkName(name);
        engine.read(context -> HookRows.get(context, name));
        return Pages.<Task>stream(last -> engine.read(context -> {
            List<Long> ids = context.transaction
                    .dao(DeliveryDao.class)
                    .newestBefore(DeliveryNames.keyPrefix(name), last == null ? beforeId : last.id());
            return context.views(context.tasks.read(ids).stream()
                    .sorted(Comparator.<TaskRow>comparingLong(task -> task.id).reversed())
                    .toList());
        }));
    }

    @Override
    public long retry(String name) {
        HookEdits.checkName(name);
        long retried = 0;
        for (long after = 0; ; ) {
            long from = after;
            List<Long> ids = engine.read(context -> {
                HookRows.get(context, name);
                return context.transaction.dao(DeliveryDao.class).failedOrWaiting(DeliveryNames.keyPrefix(name), from);
            });
            if (ids.isEmpty()) {
                return retried;
            }
            retried += engine.write(write -> DeliveryMoves.retryFailedOrWaiting(write, name, ids));
            after = ids.get(ids.size() - 1);
        }
    }

    @Override
    public Task retry(String name, long deliveryId) {
        HookEdits.checkName(name);
        return engine.write(write -> {
            HookRows.get(write, name);
            DeliveryMoves.retry(write, name, deliveryId);
            write.flush();
            return write.view(write.task(deliveryId));
        });
    }

    private static HookRow lock(WriteContext write, String name) {
        HookRows.lock(write);
        return HookRows.get(write, name);
    }

    private static HookRow save(WriteContext write, String name, HookEdits edits) {
        write.requireFormat(HookRow.FORMAT, "hooks");
        HookDao hooks = HookRows.lock(write);
        HookRow before = hooks.find(name).orElse(null);
        if (before == null && hooks.all().size() >= MOST_HOOKS) {
            throw Checks.invalid("a board may have at most " + MOST_HOOKS + " hooks");
        }
        HookRow hook = edits.toRow(
                name,
                before,
                before != null
                        ? before.seenEventId()
                        : write.transaction.dialect().eventHorizon());
        hooks.delete(name);
        hooks.insert(hook);
        String ownLane = DeliveryNames.lane(name);
        if (hook.toLane() == null) {
            LanesFacet.update(write, ownLane, "lane_set", lane -> {
                setCommand(lane, edits.argv(), hook.directory());
                if (before != null && !Objects.equals(before.url(), hook.url())) {
                    DeliveryMoves.endRest(lane); // It was the old receiver that asked for it.
                }
            });
        } else if (write.transaction
                .dao(DeliveryDao.class)
                .someUnfinishedIn(ownLane)
                .isEmpty()) {
            removeLane(write, ownLane);
        } else {
            throw new ConflictException(
                    "hook_in_use",
                    "hook " + name + " has deliveries that still wait for its URL or its command",
                    "Let them finish, or cancel them with `kanban hook rm " + name + "`.");
        }
        write.event(null, null, "hook_set", Map.of("hook", name));
        return hook;
    }

    /** The command belongs to the lane and not to each delivery, so mending it also mends those that wait. */
    private static void setCommand(LaneRow lane, List<String> argv, String directory) {
        if (lane.command.isEmpty() != argv.isEmpty()) {
            lane.timeoutMillis = argv.isEmpty() ? null : Long.valueOf(COMMAND_TIMEOUT_MILLIS);
        }
        lane.command = argv;
        lane.cwd = argv.isEmpty() ? null : directory;
    }

    private static void removeLane(WriteContext write, String lane) {
        LaneWriter lanes = new LaneWriter(write.transaction);
        if (lanes.lock(lane).isPresent()) {
            lanes.delete(lane);
        }
    }
}
