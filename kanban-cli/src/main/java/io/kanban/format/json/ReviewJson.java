package io.kanban.format.json;

import io.kanban.Merge;
import io.kanban.Revision;
import io.kanban.Workspace;
import java.util.Optional;
import tools.jackson.core.JsonGenerator;

/** Writes a task's workspace and its merge as JSON. */
public final class ReviewJson {
    private ReviewJson() {}

    /** Adds the fields to a task's object that the caller has opened. */
    public static void fields(JsonGenerator out, Optional<Workspace> workspace, Optional<Merge> merge) {
        Json.string(out, "branch", workspace.flatMap(Workspace::branch));
        Json.string(out, "base", workspace.flatMap(Workspace::base));
        Json.string(out, "workspace_path", workspace.map(Workspace::path));
        out.writeName("merge");
        merge.ifPresentOrElse(present -> merge(out, present), out::writeNull);
    }

    public static void revision(JsonGenerator out, Revision revision) {
        out.writeStartObject();
        out.writeStringProperty("base", revision.base());
        out.writeStringProperty("commit", revision.commit());
        out.writeStringProperty("snapshot", revision.snapshot());
        Json.strings(out, "uncommitted", revision.uncommitted());
        Json.string(out, "target", revision.target());
        Json.string(out, "reviewed", revision.reviewed());
        out.writeEndObject();
    }

    public static void merge(JsonGenerator out, Merge merge) {
        out.writeStartObject();
        out.writeNumberProperty("task_id", merge.taskId());
        out.writeStringProperty("state", merge.state());
        out.writeStringProperty("target", merge.target());
        out.writeStringProperty("commit", merge.commit());
        out.writeBooleanProperty("squash", merge.squash());
        Json.time(out, "approved_at", merge.approvedAt());
        Json.string(out, "landed", merge.landed());
        out.writeEndObject();
    }
}
