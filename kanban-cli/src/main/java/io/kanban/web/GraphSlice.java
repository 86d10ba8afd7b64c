package io.kanban.web;

import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.format.json.Json;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;

/** The part of the dependency graph that the page draws. It is limited to as many tasks as a person can read. */
final class GraphSlice {
    private static final int MOST_NODES = 150;
    private static final int MOST_SCANNED = 3_000;

    private final Tasks tasks;
    private final Map<Long, Task> nodes = new TreeMap<>();
    private boolean complete = true;

    private GraphSlice(Tasks tasks) {
        this.tasks = tasks;
    }

    static void answer(Exchange call) throws IOException {
        GraphSlice slice = new GraphSlice(call.tasks());
        TaskQuery scope = call.query().scope().build();
        String around = call.query().text("around");
        SearchMatches matches =
                SearchMatches.of(call.board(), scope, call.query().text("q"));
        if (around != null) {
            slice.addLineOf(call.tasks().get(around));
        } else if (matches != null) {
            slice.complete = !matches.cut();
            matches.tasks().forEach(slice::addWithNeighbours);
        } else {
            slice.addNewest(scope);
        }
        call.reply(slice::write);
    }

    /** The task, its ancestors and its descendants, nearest first. */
    private void addLineOf(Task start) {
        nodes.put(start.id(), start);
        List<Task> above = List.of(start);
        List<Task> below = List.of(start);
        while (!above.isEmpty() || !below.isEmpty()) {
            above = add(above.stream().flatMap(task -> Cards.parentsOf(task).stream()));
            below = add(below.stream().flatMap(task -> tasks.children(task.id()).stream()));
        }
    }

    private void addWithNeighbours(Task task) {
        List<Long> children = tasks.children(task.id());
        if (!children.isEmpty() || !Cards.parentsOf(task).isEmpty()) {
            add(Stream.of(List.of(task.id()), Cards.parentsOf(task), children).flatMap(List::stream));
        }
    }

    /** Tasks that wait come first: on a large board, the newest of all may have no dependencies. */
    private void addNewest(TaskQuery scope) {
        TaskQuery newest =
                scope.toBuilder().newestFirst(true).limit(MOST_SCANNED).build();
        for (TaskQuery query :
                List.of(newest.toBuilder().status(TaskStatus.TODO).build(), newest)) {
            Iterator<Task> scan = tasks.list(query).iterator();
            int scanned = 0;
            for (; scan.hasNext() && nodes.size() < MOST_NODES - 1; scanned++) {
                Task task = scan.next();
                if (!Cards.parentsOf(task).isEmpty()) {
                    nodes.put(task.id(), task);
                    add(Cards.parentsOf(task).stream());
                }
            }
            complete &= scanned < MOST_SCANNED && !scan.hasNext();
        }
    }

    /** Adds those that are new, as far as there is room, and returns them. */
    private List<Task> add(Stream<Long> ids) {
        int room = MOST_NODES - nodes.size();
        List<Long> fresh = ids.filter(id -> !nodes.containsKey(id))
                .distinct()
                .limit(room + 1L)
                .toList();
        complete &= fresh.size() <= room;
        List<Task> added = Cards.load(tasks, fresh.subList(0, Math.min(room, fresh.size())));
        added.forEach(task -> nodes.put(task.id(), task));
        return added;
    }

    private void write(JsonGenerator out) {
        Json.array(out.writeStartObject(), "nodes", nodes.values(), Cards::brief);
        out.writeArrayPropertyStart("edges");
        for (Task child : nodes.values()) {
            edges(out, child.after(), child, false);
            edges(out, child.afterAny(), child, true);
        }
        out.writeEndArray().writeBooleanProperty("complete", complete).writeEndObject();
    }

    private void edges(JsonGenerator out, List<Long> parents, Task child, boolean any) {
        parents.stream()
                .filter(nodes::containsKey)
                .forEach(parent -> out.writeStartObject()
                        .writeNumberProperty("parent", parent.longValue())
                        .writeNumberProperty("child", child.id())
                        .writeBooleanProperty("any", any)
                        .writeEndObject());
    }
}
