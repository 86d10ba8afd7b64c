package io.kanban.cli.command.view;

import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.cli.framework.Output;
import io.kanban.format.json.Json;
import io.kanban.format.text.FlowText;
import io.kanban.format.text.SafeText;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import tools.jackson.core.JsonGenerator;

/** Tasks and their dependencies, as Graphviz, Mermaid or JSON. */
final class TaskGraph {
    private static final int LABEL_COLUMNS = 60;
    private static final int IDS_A_QUERY = 500;

    private record Node(
            long id, Optional<String> key, String title, TaskStatus status, OptionalLong spawner, String note) {
        /** What the label's last line says. */
        String state() {
            return status + (note.isEmpty() ? "" : ": " + SafeText.fit(SafeText.line(note), LABEL_COLUMNS));
        }

        String label() {
            return id + ": " + SafeText.fit(SafeText.line(title), LABEL_COLUMNS);
        }
    }

    private record Arrow(long parent, long child, boolean any) {}

    private final Tasks tasks;
    private final Map<Long, Node> nodes = new TreeMap<>();
    private final List<Arrow> arrows = new ArrayList<>();

    TaskGraph(Tasks tasks, TaskQuery query) {
        this.tasks = tasks;
        tasks.list(query).forEachOrdered(task -> {
            add(task);
            task.after().forEach(parent -> arrows.add(new Arrow(parent, task.id(), false)));
            task.afterAny().forEach(parent -> arrows.add(new Arrow(parent, task.id(), true)));
        });
        List<Long> outside = arrows.stream()
                .map(Arrow::parent)
                .filter(id -> !nodes.containsKey(id))
                .distinct()
                .toList();
        for (int from = 0; from < outside.size(); from += IDS_A_QUERY) {
            List<Long> ids = outside.subList(from, Math.min(outside.size(), from + IDS_A_QUERY));
            tasks.list(TaskQuery.builder().ids(ids).includeArchived(true).build())
                    .forEach(this::add);
        }
    }

    void json(JsonGenerator out) {
        out.writeStartObject();
        Json.array(out, "nodes", nodes.values(), (array, node) -> {
            array.writeStartObject().writeNumberProperty("id", node.id());
            Json.string(array, "key", node.key());
            array.writeStringProperty("title", node.title());
            array.writeStringProperty("status", node.status().toString());
            Json.number(array, "spawner", node.spawner());
            array.writeStringProperty("note", node.note().isEmpty() ? null : node.note())
                    .writeEndObject();
        });
        Json.array(
                out,
                "edges",
                arrows,
                (array, arrow) -> array.writeStartObject()
                        .writeNumberProperty("parent", arrow.parent())
                        .writeNumberProperty("child", arrow.child())
                        .writeBooleanProperty("any", arrow.any())
                        .writeEndObject());
        out.writeEndObject();
    }

    void dot(Output out) {
        out.line("digraph kanban {");
        out.line("  rankdir=LR;");
        out.line("  node [shape=box, style=\"rounded,filled\", fontname=\"sans-serif\"];");
        for (Node node : nodes.values()) {

            out.line("  " + node.id() + " [label=\"" + quoted(node.label()) + "\\n" + quoted(node.state())
                    + "\", fillcolor=\"" + fill(node.status()) + "\"];");
        }
        arrows.forEach(arrow ->
                out.line("  " + arrow.parent() + " -> " + arrow.child() + (arrow.any() ? " [style=dashed];" : ";")));
        forEachSpawn(
                (spawner, subtask) -> out.line("  " + spawner + " -> " + subtask + " [style=dotted, label=spawns];"));
        out.line("}");
    }

    void mermaid(Output out) {
        out.line("flowchart LR");
        Set<TaskStatus> used = EnumSet.noneOf(TaskStatus.class);
        for (Node node : nodes.values()) {
            out.line("  t" + node.id() + "[\"" + asEntities(node.label()) + "<br>" + asEntities(node.state()) + "\"]:::"
                    + node.status());
            used.add(node.status());
        }
        arrows.forEach(
                arrow -> out.line("  t" + arrow.parent() + (arrow.any() ? " -.-> t" : " --> t") + arrow.child()));
        forEachSpawn((spawner, subtask) -> out.line("  t" + spawner + " -. spawns .-> t" + subtask));
        used.forEach(status -> out.line("  classDef " + status + " fill:" + fill(status) + ",color:#000"));
    }

    private void add(Task task) {
        boolean underWay = task.suspended() || task.status() == TaskStatus.RUNNING;
        String note = underWay ? FlowText.summary(task, tasks.flow(task.id())) : "";
        nodes.put(task.id(), new Node(task.id(), task.key(), task.title(), task.status(), task.spawner(), note));
    }

    /** Each spawner that is drawn, with each of its subtasks that is. */
    private void forEachSpawn(BiConsumer<Long, Long> action) {
        for (Node node : nodes.values()) {
            node.spawner().stream().filter(nodes::containsKey).forEach(spawner -> action.accept(spawner, node.id()));
        }
    }

    private static String quoted(String text) {
        return text.replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;");
    }

    /** A Mermaid label is read as HTML and as Markdown, so only punctuation that means nothing in either stays. */
    private static String asEntities(String text) {
        StringBuilder safe = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c > 0x7F || Character.isLetterOrDigit(c) || " .,:/-".indexOf(c) >= 0) {
                safe.append(c);
            } else {
                safe.append('#').append((int) c).append(';');
            }
        }
        return safe.toString();
    }

    private static String fill(TaskStatus status) {
        return switch (status) {
            case TRIAGE, TODO -> "#ffffff";
            case READY -> "#dbeafe";
            case RUNNING -> "#a5f3fc";
            case REVIEW -> "#e9d5ff";
            case BLOCKED -> "#fde68a";
            case DONE -> "#bbf7d0";
            case FAILED -> "#fecaca";
            case SKIPPED, CANCELLED -> "#e5e7eb";
        };
    }
}
