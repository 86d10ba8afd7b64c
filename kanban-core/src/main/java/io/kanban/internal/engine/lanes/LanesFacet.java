package io.kanban.internal.engine.lanes;

import io.kanban.ConflictException;
import io.kanban.Lane;
import io.kanban.LaneSettings;
import io.kanban.Lanes;
import io.kanban.NotFoundException;
import io.kanban.Resource;
import io.kanban.ResourceSettings;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.query.StatsReader;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.store.dao.LaneWriter;
import io.kanban.internal.store.hooks.HookDao;
import io.kanban.internal.store.hooks.HookRow;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** The use cases of {@link Lanes}. */
public final class LanesFacet implements Lanes {
    private final Engine engine;

    public LanesFacet(Engine engine) {
        this.engine = engine;
    }

    /** Changes a lane's settings, starting them if it has none. */
    public static void update(WriteContext write, String name, String eventKind, Consumer<LaneRow> edit) {
        LaneWriter writer = new LaneWriter(write.transaction);
        LaneRow lane = writer.lock(name).orElseGet(() -> new LaneRow(name));
        edit.accept(lane);
        if (lane.hasNewerLimits()) {
            write.requireFormat(2, "a lane's rate, timed pause or kind of back-off");
        }
        if (lane.hasWorkDefaults()) {
            write.requireFormat(2, "a lane's defaults for workspaces, verification, review and variables");
        }
        writer.save(lane);
        write.event(null, null, eventKind, Map.of("lane", name));
    }

    /** Pauses a lane for this long, unless it is paused for longer already. */
    public static void pauseAtLeast(WriteContext write, String name, Duration length) {
        long until = write.now + length.toMillis();
        update(
                write,
                name,
                "lane_paused",
                lane -> lane.pausedUntil = Math.max(until, Objects.requireNonNullElse(lane.pausedUntil, until)));
    }

    @Override
    public Lane set(String name, Consumer<LaneSettings> change) {
        Required.argument("name", name);
        Required.argument("change", change);
        LaneEdits edits = new LaneEdits();
        change.accept(edits); // The caller's code runs before the write lock is taken.
        return edit(name, "lane_set", edits::applyTo);
    }

    @Override
    public List<Lane> list() {
        return engine.read(StatsReader::lanes);
    }

    @Override
    public Lane pause(String name) {
        Required.argument("name", name);
        return edit(name, "lane_paused", lane -> {
            lane.paused = true;
            lane.pausedUntil = null;
        });
    }

    @Override
    public Lane pause(String name, Duration length) {
        Required.argument("name", name);
        Required.argument("length", length);
        Checks.name("lane", name);
        long millis = Checks.positive("the length of the pause", length).toMillis();
        return engine.write(write -> {
            update(write, name, "lane_paused", lane -> {
                lane.paused = false;
                lane.pausedUntil = write.now + millis;
            });
            return view(write, name);
        });
    }

    @Override
    public Lane resume(String name) {
        Required.argument("name", name);
        engine.read(context -> view(context, Checks.name("lane", name)));
        return edit(name, "lane_resumed", lane -> {
            lane.paused = false;
            lane.coolingUntil = null;
            lane.pausedUntil = null;
        });
    }

    @Override
    public Lane remove(String name) {
        Required.argument("name", name);
        Checks.name("lane", name);
        return engine.write(write -> {
            requireNoHook(write, name);
            LaneWriter writer = new LaneWriter(write.transaction);
            boolean hasSettings = writer.lock(name).isPresent();
            Lane lane = view(write, name);
            long unfinished = lane.counts().entrySet().stream()
                    .filter(count -> !count.getKey().isFinal())
                    .mapToLong(Map.Entry::getValue)
                    .sum();
            if (unfinished > 0) {
                throw new ConflictException(
                        "lane_in_use",
                        "lane " + name + " has " + unfinished + " unfinished " + (unfinished == 1 ? "task" : "tasks"),
                        "Finish, cancel or move them first.");
            }
            if (hasSettings) {
                writer.delete(name);
                write.event(null, null, "lane_removed", Map.of("lane", name));
            }
            return lane;
        });
    }

    @Override
    public Resource setResource(String name, int limit) {
        return setResource(name, resource -> resource.limit(limit));
    }

    @Override
    public Resource setResource(String name, Consumer<ResourceSettings> change) {
        Required.argument("name", name);
        Required.argument("change", change);
        Checks.name("resource", name);
        ResourceEdits edits = new ResourceEdits();
        change.accept(edits);
        engine.write(write -> {
            edits.apply(write, name);
            return true;
        });
        // Counting the queues takes too long for a write.
        return engine.read(context -> ResourceReader.one(context, name));
    }

    @Override
    public Resource removeResource(String name) {
        Required.argument("name", name);
        Checks.name("resource", name);
        Resource before = engine.read(context -> ResourceReader.one(context, name));
        if (!engine.write(write -> ResourceEdits.remove(write, name))) {
            throw new NotFoundException(
                    "no_resource",
                    "resource '" + name + "' has no settings of its own",
                    "`kanban resource list` shows the resources.");
        }
        return before;
    }

    @Override
    public List<Resource> resources() {
        return engine.read(context -> new ResourceReader(context).all());
    }

    /** A hook's command is a setting of its lane. */
    private static void requireNoHook(WriteContext write, String lane) {
        if (DeliveryNames.isHookLane(lane) && write.transaction.format() >= HookRow.FORMAT) {
            String hook = DeliveryNames.hookOfLane(lane);
            if (write.transaction.dao(HookDao.class).find(hook).isPresent()) {
                throw new ConflictException(
                        "lane_in_use",
                        "lane " + lane + " belongs to hook " + hook,
                        "`kanban hook rm " + hook + "` removes both.");
            }
        }
    }

    @Override
    public List<Resource> longestQueues() {
        return engine.read(context -> new ResourceReader(context).longestQueues());
    }

    private Lane edit(String name, String eventKind, Consumer<LaneRow> edit) {
        Checks.name("lane", name);
        return engine.write(write -> {
            update(write, name, eventKind, edit);
            return view(write, name);
        });
    }

    private static Lane view(ReadContext context, String name) {
        return StatsReader.lanes(context).stream()
                .filter(lane -> lane.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new NotFoundException(
                        "no_lane", "there is no lane '" + name + "'", "`kanban lane list` shows the lanes."));
    }
}
