package io.kanban.internal.engine.overview;

import io.kanban.TaskQuery;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.overview.GraphNodes.Drawn;
import io.kanban.internal.spi.Overviews.Graph;
import io.kanban.internal.spi.Overviews.Holder;
import io.kanban.internal.spi.Overviews.Link;
import io.kanban.internal.store.dao.TaskFilter;
import io.kanban.internal.store.overview.OutlineQueries;
import io.kanban.internal.store.overview.OutlineQueries.Dependency;
import io.kanban.internal.store.overview.OutlineRow;
import io.kanban.internal.store.overview.TaskSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Chooses as much of the dependency graph as a person can read, starting from what holds the work up. */
final class GraphReader {
    private static final int MOST_NODES = 150;

    /** One task with a great many plain children must leave room for the rest of the graph. */
    private static final int MOST_NEIGHBOURS = 40;

    private static final int MOST_APART = 3;
    private static final int MOST_SCANNED = 2_000;
    private static final int PAGE = 250;

    private record Visit(Drawn node, boolean up) {}

    private record Ends(String parent, String child) {}

    private final ReadContext context;
    private final OutlineQueries queries;
    private final GraphNodes nodes;
    private final TaskQuery matches;
    private final Map<String, Drawn> drawn = new LinkedHashMap<>();
    private final Map<Long, String> drawnAs = new HashMap<>();
    private final Map<Ends, Dependency> dependencies = new LinkedHashMap<>();
    private final Set<Ends> spawns = new LinkedHashSet<>();
    private final Set<Visit> visited = new HashSet<>();
    private final Deque<Visit> toVisit = new ArrayDeque<>();
    private boolean complete = true;

    GraphReader(ReadContext context, TaskQuery filter) {
        this.context = context;
        queries = new OutlineQueries(context.transaction, context.now);
        nodes = new GraphNodes(context, queries);
        matches = filter.toBuilder().includeArchived(filter.batch().isPresent()).build();
    }

    Graph read(@Nullable Long around) {
        HolderFinder finder = new HolderFinder(context);
        List<Holder> holders;
        if (around != null && !matching(List.of(around)).isEmpty()) {
            holders = finder.of(around);
            nodes.setApart(around);
            queries.byIds(List.of(around)).forEach(this::mark);
            markAll(holders);
            walk();
        } else {
            List<Long> waiting = finder.waiting(matches);
            holders = finder.among(matches, waiting);
            markAll(holders);
            walk();
            queries.byIds(waiting).forEach(this::startIfLinked);
            if (drawn.isEmpty() || matches.batch().isPresent() || matches.ids().isPresent()) {
                addNewest();
            }
        }
        List<Drawn> all = drawn.values().stream()
                .sorted(Comparator.comparingLong(node -> node.members() == null
                        ? node.sample().id()
                        : node.members().first()))
                .toList();
        Set<Long> inside = matching(all.stream().map(node -> node.sample().id()).toList());
        Set<String> outside = all.stream()
                .filter(node -> !inside.contains(node.sample().id()))
                .map(Drawn::name)
                .collect(Collectors.toSet());
        return new Graph(all.stream().map(Drawn::node).toList(), links(), outside, holders, drawnAs, complete);
    }

    /** The first few holders that need a person are drawn beside their fold, so that they can be seen and opened. */
    private void markAll(List<Holder> holders) {
        holders.stream()
                .filter(holder -> HolderFinder.needsAPerson(holder.task().status()))
                .limit(MOST_APART)
                .forEach(holder -> nodes.setApart(holder.task().id()));
        queries.byIds(holders.stream().map(holder -> holder.task().id()).toList())
                .forEach(this::mark);
    }

    private void mark(OutlineRow task) {
        drawnAs.put(task.id(), nodes.of(task).name());
        start(nodes.of(task));
        Drawn fold = nodes.foldOf(task);
        if (fold != null) {
            start(fold);
        }
    }

    private void start(Drawn node) {
        add(node, true);
        add(node, false);
    }

    private void startIfLinked(OutlineRow task) {
        boolean linked = task.hasParents()
                || task.isSubtask()
                || (matches.ids().isPresent()
                        && !queries.page(TaskSet.childrenOf(task.id()), Set.of(), 0, 1)
                                .isEmpty());
        if (linked) {
            start(nodes.of(task));
            walk();
        }
    }

    private void addNewest() {
        TaskFilter newest = new TaskFilter(
                context.transaction, matches.toBuilder().newestFirst(true).build(), context.now);
        long cursor = 0;
        for (int scanned = 0; scanned < MOST_SCANNED; scanned += PAGE) {
            List<OutlineRow> page = queries.byIds(newest.page(cursor, PAGE));
            if (page.isEmpty()) {
                return;
            }
            page.forEach(this::startIfLinked);
            if (drawn.size() == MOST_NODES) {
                break;
            }
            OutlineRow last = page.get(page.size() - 1);
            cursor = nodes.of(last).first(last);
        }
        complete = false;
    }

    /** Draws the node if there is room, and notes that its ancestors or its descendants are wanted. */
    private boolean add(Drawn node, boolean up) {
        if (drawn.size() == MOST_NODES && !drawn.containsKey(node.name())) {
            complete = false;
            return false;
        }
        drawn.putIfAbsent(node.name(), node);
        Visit visit = new Visit(node, up);
        if (visited.add(visit)) {
            toVisit.add(visit);
        }
        return true;
    }

    /** Nearest first. A fold has the dependencies of one of its members, and of any other that is met on the way. */
    private void walk() {
        while (!toVisit.isEmpty()) {
            Visit visit = toVisit.remove();
            OutlineRow task = visit.node().sample();
            String name = visit.node().name();
            if (!visit.up()) {
                addAll(TaskSet.childrenOf(task.id()), false)
                        .forEach((child, id) ->
                                dependencies.putIfAbsent(new Ends(name, child), new Dependency(task.id(), id)));
            } else if (task.hasParents()) {
                addAll(TaskSet.parentsOf(task.id()), true)
                        .forEach((parent, id) ->
                                dependencies.putIfAbsent(new Ends(parent, name), new Dependency(id, task.id())));
            }
            if (task.isSubtask()) {
                Drawn spawner = nodes.of(queries.byIds(List.of(task.spawner())).get(0));
                if (add(spawner, visit.up())) {
                    spawns.add(new Ends(spawner.name(), name));
                }
            }
            if (task.mayHaveSubtasks() && visit.node().members() == null) {
                addAll(TaskSet.subtasksOf(task.id()), visit.up())
                        .keySet()
                        .forEach(subtask -> spawns.add(new Ends(name, subtask)));
            }
        }
    }

    /** Draws the set's tasks, jumping over the members of folds. Returns their nodes' names, each with one task's id. */
    private Map<String, Long> addAll(TaskSet set, boolean up) {
        Map<String, Long> added = new LinkedHashMap<>();
        long after = 0;
        for (int scanned = 0; scanned < MOST_SCANNED; scanned += MOST_NEIGHBOURS) {
            List<OutlineRow> page = queries.page(set, Set.of(), after, MOST_NEIGHBOURS);
            for (OutlineRow task : page) {
                Drawn node = nodes.of(task);
                after = Math.max(after, node.last(task));
                if (added.size() == MOST_NEIGHBOURS && !added.containsKey(node.name())) {
                    complete = false;
                    return added;
                }
                boolean inBatch =
                        matches.batch().map(batch -> batch.equals(task.batch())).orElse(true);
                if ((inBatch || drawn.containsKey(node.name())) && add(node, up)) {
                    added.putIfAbsent(node.name(), task.id());
                }
            }
            if (page.size() < MOST_NEIGHBOURS) {
                return added;
            }
        }
        complete = false;
        return added;
    }

    private List<Link> links() {
        dependencies.keySet().removeIf(ends -> ends.parent().equals(ends.child()));
        Set<Dependency> any = queries.anyOutcome(dependencies.values());
        List<Link> links = new ArrayList<>();
        dependencies.forEach((ends, dependency) ->
                links.add(new Link(ends.parent(), ends.child(), any.contains(dependency) ? "after_any" : "after")));
        for (Ends spawn : spawns) {
            links.add(new Link(spawn.parent(), spawn.child(), "spawn"));
            dependencies.keySet().stream()
                    .filter(ends -> ends.parent().equals(spawn.parent()))
                    .filter(ends -> !dependencies.containsKey(new Ends(spawn.child(), ends.child())))
                    .forEach(ends -> links.add(new Link(spawn.child(), ends.child(), "subtask")));
        }
        links.sort(Comparator.comparing(Link::parent).thenComparing(Link::child));
        return links;
    }

    private Set<Long> matching(List<Long> ids) {
        TaskQuery query = matches.toBuilder().includeArchived(true).build();
        Set<Long> found = new HashSet<>(new TaskFilter(context.transaction, query, context.now).among(ids));
        matches.ids().ifPresent(named -> found.retainAll(new HashSet<>(named)));
        return found;
    }
}
