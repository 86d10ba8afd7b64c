package io.kanban.format.summary;

import io.kanban.TaskStatus;
import io.kanban.format.json.BatchJson;
import io.kanban.format.json.Json;
import io.kanban.internal.spi.Overviews;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.core.JsonGenerator;

/** Writes timelines and graphs as JSON. Each public method writes one whole object. */
public final class OverviewJson {
    private OverviewJson() {}

    public static void outline(JsonGenerator out, Overviews.Outline task) {
        outlineFields(out.writeStartObject(), task);
        out.writeEndObject();
    }

    public static void holder(JsonGenerator out, Overviews.Holder holder) {
        outlineFields(out.writeStartObject(), holder.task());
        out.writeNumberProperty("holds", holder.holds()).writeEndObject();
    }

    public static void graph(JsonGenerator out, Overviews.Graph graph) {
        Json.array(out.writeStartObject(), "nodes", graph.nodes(), (array, node) -> {
            nodeFields(array.writeStartObject(), node);
            array.writeBooleanProperty("matches", !graph.outside().contains(node.name()));
            Json.ids(
                    array,
                    "stands_for",
                    graph.drawnAs().entrySet().stream()
                            .filter(task -> task.getValue().equals(node.name()))
                            .map(Map.Entry::getKey)
                            .sorted()
                            .toList());
            array.writeEndObject();
        });
        Json.array(
                out,
                "edges",
                graph.links(),
                (array, link) -> array.writeStartObject()
                        .writeStringProperty("parent", link.parent())
                        .writeStringProperty("child", link.child())
                        .writeStringProperty("kind", link.kind())
                        .writeEndObject());
        Json.array(out, "holders", graph.holders(), OverviewJson::holder);
        out.writeBooleanProperty("complete", graph.complete()).writeEndObject();
    }

    public static void timeline(JsonGenerator out, Overviews.Timeline timeline) {
        BatchJson.batch(out.writeStartObject().writeName("batch"), timeline.batch());
        Json.array(out, "causes", timeline.causes(), OverviewJson::holder);
        Overviews.Path path = timeline.criticalPath();
        out.writeObjectPropertyStart("critical_path").writeNumberProperty("length", path.length());
        Json.seconds(out, "seconds", path.took());
        Json.array(out, "tasks", path.tasks(), (array, step) -> {
            outlineFields(array.writeStartObject(), step.task());
            Json.seconds(array, "seconds", step.took());
            array.writeEndObject();
        });
        out.writeEndObject().writeNumberProperty("row_count", timeline.rowCount());
        Json.array(out, "rows", timeline.rows(), OverviewJson::row);
        out.writeEndObject();
    }

    private static void row(JsonGenerator out, Overviews.Row row) {
        nodeFields(out.writeStartObject(), row.node());
        out.writeStringProperty("place", row.place());
        out.writeNumberProperty("depth", row.depth()).writeBooleanProperty("critical", row.critical());
        Json.seconds(out, "seconds", row.took());
        Json.array(out, "spans", row.spans(), (array, span) -> {
            Json.time(array.writeStartObject(), "started_at", span.start());
            Json.time(array, "ended_at", span.end());
            array.writeStringProperty("outcome", span.outcome()).writeEndObject();
        });
        out.writeEndObject();
    }

    private static void nodeFields(JsonGenerator out, Overviews.Node node) {
        out.writeStringProperty("name", node.name()).writeStringProperty("title", node.title());
        Overviews.Outline task = node.task();
        if (task == null) {
            out.writeNullProperty("task");
        } else {
            outline(out.writeName("task"), task);
        }
        out.writeObjectPropertyStart("counts");
        new TreeMap<TaskStatus, Long>(node.counts())
                .forEach((status, count) -> out.writeNumberProperty(status.toString(), count));
        out.writeEndObject();
    }

    private static void outlineFields(JsonGenerator out, Overviews.Outline task) {
        out.writeNumberProperty("id", task.id()).writeStringProperty("title", task.title());
        out.writeStringProperty("status", task.status().toString()).writeStringProperty("error", task.error());
    }
}
