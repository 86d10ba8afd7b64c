package io.kanban.internal.engine.lanes;

import io.kanban.Rate;
import io.kanban.Resource;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.Limiters;
import io.kanban.internal.model.ResourceRow;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.store.dao.ResourceDao;
import io.kanban.internal.store.fast.ResourceTable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Lists resources with their settings and their use. The row of a prefix adds up the resources that it governs. */
final class ResourceReader {
    private static final int LONGEST_LISTED = 100;
    private static final Comparator<Map.Entry<String, Long>> SHORTEST_FIRST = Map.Entry.<String, Long>comparingByValue()
            .thenComparing(Map.Entry.comparingByKey(Comparator.reverseOrder()));

    private final Map<String, ResourceRow> settings = new HashMap<>();
    private final Set<Integer> prefixLengths = new TreeSet<>(Comparator.reverseOrder());
    private final Map<String, Integer> inUse = new HashMap<>();
    private final Map<String, Integer> starts = new HashMap<>();
    private final Map<String, Long> queued = new HashMap<>();

    /** There may be a resource for each of a million customers, so only the longest queues are kept. */
    private final PriorityQueue<Map.Entry<String, Long>> longest = new PriorityQueue<>(SHORTEST_FIRST);

    ResourceReader(ReadContext context) {
        int format = context.transaction.format();
        new ResourceTable(context.transaction).allSettings().forEach(row -> settings.put(row.name, row));
        settings.values().stream().filter(row -> row.prefix).forEach(row -> prefixLengths.add(row.name.length()));
        for (RunRow run : context.runs.holding()) {
            run.resources.forEach(name -> rowsFor(name).forEach(row -> inUse.merge(row, 1, Integer::sum)));
        }
        ResourceDao dao = context.transaction.dao(ResourceDao.class);
        if (format >= 2) {
            String kind = Limiters.resource("");
            dao.recentStarts(kind, context.now)
                    .forEach((limiter, count) -> rowsFor(limiter.substring(kind.length()))
                            .forEach(row -> starts.merge(row, count, Integer::sum)));
            dao.queuesOfSettings(Character.toString(Character.MAX_CODE_POINT)).forEach(this::countSettings);
            inUse.keySet().forEach(name -> queued.computeIfAbsent(name, dao::queuedFor));
            longest.addAll(dao.longestQueues(LONGEST_LISTED).entrySet());
        } else {
            Map<String, Long> ready = new HashMap<>();
            dao.readyByResources()
                    .forEach(queue -> queue.resources().forEach(name -> ready.merge(name, queue.tasks(), Long::sum)));
            ready.forEach(this::countQueue);
        }
        longest.forEach(queue -> queued.putIfAbsent(queue.getKey(), queue.getValue()));
    }

    /** Reads nothing of other resources, unless the name is a prefix of theirs. */
    static Resource one(ReadContext context, String name) {
        ResourceTable table = new ResourceTable(context.transaction);
        ResourceRow row = table.settingsFor(name);
        if (context.transaction.format() < 2 || (row.prefix && row.name.equals(name))) {
            return new ResourceReader(context).view(name);
        }
        ResourceDao dao = context.transaction.dao(ResourceDao.class);
        return new ResourceView(
                name,
                row.limit,
                table.holders(name),
                Optional.ofNullable(row.rate),
                row.rate == null ? 0 : dao.recentStartsOf(Limiters.resource(name), context.now),
                false,
                row.ordered,
                dao.queuedFor(name));
    }

    List<Resource> all() {
        Set<String> names = new TreeSet<>(settings.keySet());
        names.addAll(inUse.keySet());
        names.addAll(queued.keySet());
        return names.stream().map(this::view).toList();
    }

    List<Resource> longestQueues() {
        return longest.stream()
                .sorted(SHORTEST_FIRST.reversed())
                .limit(10)
                .map(queue -> view(queue.getKey()))
                .toList();
    }

    private Resource view(String name) {
        ResourceRow row = governing(name);
        return new ResourceView(
                name,
                row.limit,
                inUse.getOrDefault(name, 0),
                Optional.ofNullable(row.rate),
                row.rate == null ? 0 : starts.getOrDefault(name, 0),
                row.prefix && row.name.equals(name),
                row.ordered,
                queued.getOrDefault(name, 0L));
    }

    /** Tasks that a resource's own settings govern are taken out of the queue of the prefix that covers its name. */
    private void countSettings(String name, long tasks) {
        queued.merge(name, tasks, Long::sum);
        ResourceRow prefix = prefixOf(name);
        if (prefix != null) {
            queued.merge(prefix.name, -tasks, Long::sum);
        }
    }

    private void countQueue(String name, long tasks) {
        for (String row : rowsFor(name)) {
            if (settings.containsKey(row) || inUse.containsKey(row)) {
                queued.merge(row, tasks, Long::sum);
            }
        }
        longest.add(Map.entry(name, tasks));
        if (longest.size() > LONGEST_LISTED) {
            longest.remove();
        }
    }

    /** The name itself, and the prefix that gives it its settings, if one does. */
    private List<String> rowsFor(String name) {
        String governing = governing(name).name;
        return governing.equals(name) ? List.of(name) : List.of(name, governing);
    }

    private ResourceRow governing(String name) {
        ResourceRow row = settings.containsKey(name) ? settings.get(name) : prefixOf(name);
        return row != null ? row : new ResourceRow(name);
    }

    private @Nullable ResourceRow prefixOf(String name) {
        for (int length : prefixLengths) {
            ResourceRow row = length < name.length() ? settings.get(name.substring(0, length)) : null;
            if (row != null && row.prefix) {
                return row;
            }
        }
        return null;
    }

    private record ResourceView(
            String name,
            int limit,
            int inUse,
            Optional<Rate> rate,
            int recentStarts,
            boolean prefix,
            boolean ordered,
            long queued)
            implements Resource {}
}
