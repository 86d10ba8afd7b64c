package io.kanban.format.json;

import io.kanban.Attachment;
import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.Comment;
import io.kanban.CreatedTask;
import io.kanban.Explanation;
import io.kanban.Merge;
import io.kanban.NewTask;
import io.kanban.Run;
import io.kanban.SearchHit;
import io.kanban.Task;
import io.kanban.TaskFlow;
import io.kanban.Tasks;
import io.kanban.Workspace;
import io.kanban.format.field.JsonValues;
import io.kanban.format.field.RowField;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.spi.ImportRow;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.io.SerializedString;

/**
 * Writes a task as JSON, and likewise its runs, claims, comments and attachments. Each method but {@link #fields}
 * writes one whole object.
 */
public final class TaskJson {
    /** The names of {@link RowField#EXPORTED}, encoded once. */
    private static final SerializedString[] NAMES = new SerializedString[RowField.EXPORTED.size()];

    /** The same as whole members that follow another and are null, which most of a task's are. */
    private static final SerializedString[] NULL_MEMBERS = new SerializedString[NAMES.length];

    static {
        for (int i = 0; i < NAMES.length; i++) {
            NAMES[i] = new SerializedString(RowField.EXPORTED.get(i).toString());
            NULL_MEMBERS[i] = new SerializedString(",\"" + NAMES[i].getValue() + "\":null");
        }
    }

    private TaskJson() {}

    public static void task(JsonGenerator out, Task task) {
        out.writeStartObject();
        fields(out, task);
        out.writeEndObject();
    }

    /** A task's fields, into an object that the caller has opened in order to add more. */
    public static void fields(JsonGenerator out, Task task) {
        for (int i = 0; i < NAMES.length; i++) {
            RowField field = RowField.EXPORTED.get(i);
            DefinitionField defined = field.defines();
            JsonValues.write(
                    out.writeName(NAMES[i]), plain(defined == null ? state(field, task) : defined.shown(task)));
        }
    }

    /**
     * What {@code export} prints. A setting that comes from the lane is null, so that an import leaves it to the lane.
     *
     * @param parents makes the list to print from each of the task's lists of parents
     */
    public static void exported(JsonGenerator out, Task task, UnaryOperator<List<Long>> parents) {
        @Nullable Object[] values = exportedValues(task, parents);
        out.writeStartObject();
        for (int i = 0; i < values.length; i++) {
            if (values[i] == null && i > 0) {
                out.writeRaw(NULL_MEMBERS[i]);
            } else {
                JsonValues.write(out.writeName(NAMES[i]), values[i]);
            }
        }
        out.writeEndObject();
    }

    /** What {@link #exported} writes for each of {@link RowField#EXPORTED}, as {@link JsonValues}. */
    public static @Nullable Object[] exportedValues(Task task, UnaryOperator<List<Long>> parents) {
        Definition own = Definition.of(task.definition());
        @Nullable Object[] values = new @Nullable Object[NAMES.length];
        for (int i = 0; i < values.length; i++) {
            RowField field = RowField.EXPORTED.get(i);
            DefinitionField defined = field.defines();
            if (field == RowField.AFTER || field == RowField.AFTER_ANY) {
                values[i] = parents.apply(field == RowField.AFTER ? task.after() : task.afterAny());
            } else {
                values[i] = plain(defined == null ? state(field, task) : defined.own(own));
            }
        }
        return values;
    }

    /** A row of a file as the task that it would be. Its key and its parents are named as the file names them. */
    public static void planned(JsonGenerator out, ImportRow row) {
        Definition task = Definition.of(row.task());
        ImportRow.Past past = row.past();
        out.writeStartObject().writeStringProperty("place", row.place());
        for (DefinitionField field : DefinitionField.ALL) {
            write(out, RowField.of(field).toString(), field.own(task));
        }
        out.writeStringProperty("status", row.askedStatus().toString());
        Map<Boolean, List<String>> parents = task.parents.keySet().stream()
                .collect(Collectors.partitioningBy(key -> task.parents.getOrDefault(key, true)));
        write(out, "after", parents.get(true));
        write(out, "after_any", parents.get(false));
        out.writeNumberProperty(
                "comment_count", past == null ? 0 : past.history().comments().size());
        out.writeEndObject();
    }

    /** The fields of a task that does not exist yet, as {@link #exported} names them. */
    public static void definition(JsonGenerator out, NewTask task) {
        Definition own = Definition.of(task);
        out.writeStartObject();
        for (RowField field : RowField.EXPORTED) {
            DefinitionField defined = field.defines();
            if (defined != null) {
                write(out, field.toString(), defined.own(own));
            }
        }
        out.writeBooleanProperty("triage", own.triage).writeEndObject();
    }

    private static @Nullable Object state(RowField field, Task task) {
        return switch (field.toString()) {
            case "id" -> task.id();
            case "status" -> task.status().toString();
            case "result" -> task.result().orElse(null);
            case "after" -> task.after();
            case "after_any" -> task.afterAny();
            case "attempts" -> task.attempts();
            case "last_error" -> task.lastError().orElse(null);
            case "archived" -> task.archived();
            case "version" -> task.version();
            case "created_at" -> task.createdAt();
            case "updated_at" -> task.updatedAt();
            case "finished_at" -> task.finishedAt().orElse(null);
            default -> throw new IllegalArgumentException("a task has no field " + field);
        };
    }

    private static void write(JsonGenerator out, String name, @Nullable Object value) {
        JsonValues.write(out.writeName(name), plain(value));
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Duration duration) {
            return Json.seconds(duration);
        }
        return value instanceof Instant time ? Json.iso(time) : value;
    }

    /** What {@code create} prints. */
    public static void created(JsonGenerator out, CreatedTask task) {
        out.writeStartObject();
        fields(out, task);
        out.writeBooleanProperty("created", task.created());
        out.writeEndObject();
    }

    /** What {@code show} prints. It reads the task's runs, comments, children and attachments. */
    public static void detail(JsonGenerator out, Board board, Task task) {
        Tasks tasks = board.tasks();
        Optional<Workspace> workspace = board.reviews().workspace(task.id());
        Optional<Merge> merge = board.reviews().merge(task.id());
        List<Run> runs = tasks.runs(task.id());
        List<Comment> comments = tasks.comments(task.id());
        List<Long> children = tasks.children(task.id());
        TaskFlow flow = tasks.flow(task.id());
        List<Attachment> attachments = tasks.attachments(task.id());
        out.writeStartObject();
        fields(out, task);
        Json.string(out, "directory", task.directory());
        ReviewJson.fields(out, workspace, merge);
        Json.array(out, "runs", runs, TaskJson::run);
        Json.array(out, "comments", comments, TaskJson::comment);
        Json.ids(out, "children", children);
        Json.array(out, "attachments", attachments, TaskJson::attachment);
        FlowJson.fields(out, task, flow);
        out.writeEndObject();
    }

    /** What {@code search} prints. */
    public static void hit(JsonGenerator out, SearchHit hit) {
        out.writeStartObject();
        fields(out, hit.task());
        out.writeStringProperty("snippet", hit.snippet()).writeEndObject();
    }

    public static void run(JsonGenerator out, Run run) {
        out.writeStartObject();
        out.writeNumberProperty("id", run.id());
        out.writeNumberProperty("task_id", run.taskId());
        out.writeNumberProperty("number", run.number());
        out.writeStringProperty("worker", run.worker());
        out.writeStringProperty("host", run.host());
        Json.number(out, "pid", run.pid());
        Json.string(out, "outcome", run.outcome());
        Json.number(out, "exit_code", run.exitCode());
        Json.string(out, "error", run.error());
        Json.time(out, "started_at", run.startedAt());
        Json.time(out, "ended_at", run.endedAt().orElse(null));
        Json.time(out, "lease_expires_at", run.leaseExpiresAt().orElse(null));
        Json.string(out, "result", run.result());
        out.writeEndObject();
    }

    public static void claim(JsonGenerator out, Claim claim) {
        out.writeStartObject();
        out.writeStringProperty("token", claim.token());
        Json.time(out, "lease_expires_at", claim.leaseExpiresAt());
        task(out.writeName("task"), claim.task());
        out.writeEndObject();
    }

    public static void comment(JsonGenerator out, Comment comment) {
        out.writeStartObject();
        out.writeNumberProperty("id", comment.id());
        out.writeNumberProperty("task_id", comment.taskId());
        out.writeStringProperty("author", comment.author());
        out.writeStringProperty("text", comment.text());
        Json.time(out, "created_at", comment.createdAt());
        out.writeEndObject();
    }

    public static void attachment(JsonGenerator out, Attachment attachment) {
        out.writeStartObject();
        out.writeNumberProperty("task_id", attachment.taskId());
        out.writeStringProperty("name", attachment.name());
        out.writeNumberProperty("size", attachment.size());
        out.writeStringProperty("sha256", attachment.sha256());
        out.writeStringProperty("author", attachment.author());
        Json.time(out, "created_at", attachment.createdAt());
        Json.string(out, "path", attachment.path().map(Path::toString));
        out.writeEndObject();
    }

    public static void explanation(JsonGenerator out, Explanation why) {
        out.writeStartObject();
        out.writeNumberProperty("id", why.task().id());
        out.writeStringProperty("status", why.task().status().toString());
        out.writeStringProperty("reason", why.reason());
        out.writeStringProperty("message", why.message());
        Json.ids(out, "waiting_for", why.waitingFor());
        Json.time(out, "until", why.until().orElse(null));
        FlowJson.progress(out.writeName("progress"), why.progress().orElse(null));
        out.writeEndObject();
    }
}
