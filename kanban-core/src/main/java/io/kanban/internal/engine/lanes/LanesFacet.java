package io.kanban.internal.engine.lanes;

import io.kanban.ConflictException;
import io.kanban.Lane;
import io.kanban.LaneSettings;
import io.kanban.Lanes;
import io.kanban.NotFoundException;
import io.kanban.Resource;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.query.StatsReader;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.rules.EffectiveSettings;
import io.kanban.internal.store.dao.LaneWriter;
import io.kanban.internal.store.dao.ResourceDao;
import io.kanban.internal.store.hooks.HookDao;
import io.kanban.internal.store.hooks.HookRow;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
        if (lane.hasWorkDefaults()) {
            write.requireFormat(2, "a lane's defaults for workspaces, verification, review and variables");
        }
        writer.save(lane);
        write.event(null, null, eventKind, Map.of("lane", name));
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
        return edit(name, "lane_paused", lane -> lane.paused = true);
    }

    @Override
    public Lane resume(String name) {
        Required.argument("name", name);
        engine.read(context -> view(context, Checks.name("lane", name)));
        return edit(name, "lane_resumed", lane -> {
            lane.paused = false;
            lane.coolingUntil = null;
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
        Required.argument("name", name);
        Checks.name("resource", name);
        Checks.atLeast("limit", limit, 0);
        return engine.write(write -> {
            write.transaction.dialect().lock("resource " + name);
            write.transaction.dao(ResourceDao.class).setLimit(name, limit);
            write.event(null, null, "resource_set", Map.of("resource", name, "limit", limit));
            return new ResourceView(name, limit, write.runs.holdingResource(name));
        });
    }

    @Override
    public List<Resource> resources() {
        return engine.read(context -> {
            Map<String, Integer> limits =
                    new TreeMap<>(context.transaction.dao(ResourceDao.class).limits());
            Map<String, Integer> inUse = new HashMap<>();
            context.runs.holding().forEach(run -> run.resources.forEach(name -> inUse.merge(name, 1, Integer::sum)));
            inUse.keySet().forEach(name -> limits.putIfAbsent(name, EffectiveSettings.DEFAULT_RESOURCE_LIMIT));
            return limits.entrySet().stream()
                    .<Resource>map(limit ->
                            new ResourceView(limit.getKey(), limit.getValue(), inUse.getOrDefault(limit.getKey(), 0)))
                    .toList();
        });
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

    private record ResourceView(String name, int limit, int inUse) implements Resource {}
}
