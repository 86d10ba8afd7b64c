package io.kanban.internal.engine;

import io.kanban.Approval;
import io.kanban.Attachment;
import io.kanban.BulkChange;
import io.kanban.Comment;
import io.kanban.CreatedTask;
import io.kanban.NewTask;
import io.kanban.RetryOptions;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.Tasks;
import io.kanban.TransactionalTasks;
import io.kanban.internal.engine.arrivals.JoinedTasks;
import io.kanban.internal.engine.batches.BulkEdit;
import io.kanban.internal.engine.batches.BulkMoves;
import io.kanban.internal.engine.batches.BulkRetry;
import io.kanban.internal.engine.batches.DownstreamRetry;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.flow.SignalSender;
import io.kanban.internal.engine.review.ReviewsFacet;
import io.kanban.internal.engine.tasks.AttachmentWriter;
import io.kanban.internal.engine.tasks.DependencyEditor;
import io.kanban.internal.engine.tasks.DependencyResolver;
import io.kanban.internal.engine.tasks.OperatorMoves;
import io.kanban.internal.engine.tasks.TaskCreator;
import io.kanban.internal.engine.tasks.TaskEditor;
import io.kanban.internal.model.Definition;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The methods of {@link Tasks} that change tasks. Each checks its arguments, and runs its use case in a transaction. */
final class TasksFacet extends TaskReadingFacet {
    TasksFacet(Engine engine) {
        super(engine);
    }

    @Override
    public CreatedTask create(NewTask task) {
        Required.argument("task", task);
        // Merged with others, a task could refer forward to another caller's key.
        return DependencyResolver.hasReferences(Definition.of(task))
                ? createAll(List.of(task)).get(0)
                : engine.writeMerging("create", task, TaskCreator::create);
    }

    @Override
    public List<CreatedTask> createAll(List<NewTask> tasks) {
        Required.argument("tasks", tasks);
        List<NewTask> fixed = List.copyOf(tasks);
        return engine.write(write -> TaskCreator.create(write, fixed));
    }

    @Override
    public TransactionalTasks within(Connection connection) {
        return new JoinedTasks(engine, connection);
    }

    @Override
    public Task edit(long id, Consumer<NewTask.Builder> change) {
        Required.argument("change", change);
        return edit(id, null, change);
    }

    private Task edit(long id, @Nullable Long version, Consumer<NewTask.Builder> editor) {
        while (true) {
            try {
                return editOnce(id, version, editor);
            } catch (TaskEditor.Overtaken again) {
                // The editor must see the other's change, or adding a label would drop the one just added.
            }
        }
    }

    private Task editOnce(long id, @Nullable Long version, Consumer<NewTask.Builder> editor) {
        Task current = get(id);
        TaskEditor.requireVersion(id, current.version(), version);
        NewTask before = current.definition();
        NewTask.Builder draft = before.toBuilder();
        editor.accept(draft); // The caller's code runs before the write lock is taken.
        TaskEditor editing = new TaskEditor(before, draft.build());
        return changed(id, write -> editing.apply(write, id, version));
    }

    @Override
    public Task editIfVersion(long id, long version, Consumer<NewTask.Builder> change) {
        Required.argument("change", change);
        return edit(id, version, change);
    }

    @Override
    public Task link(long parent, long child) {
        return changed(child, write -> DependencyEditor.link(write, parent, child, true));
    }

    @Override
    public Task linkAny(long parent, long child) {
        return changed(child, write -> DependencyEditor.link(write, parent, child, false));
    }

    @Override
    public Task unlink(long parent, long child) {
        return changed(child, write -> DependencyEditor.unlink(write, parent, child));
    }

    @Override
    public List<Task> promote(List<Long> ids) {
        Required.argument("ids", ids);
        return moved(ids, OperatorMoves::promote);
    }

    @Override
    public List<Task> unblock(List<Long> ids, @Nullable String comment) {
        Required.argument("ids", ids);
        String answer = comment == null ? null : Checks.someText("comment", comment);
        return moved(ids, (moves, fixed) -> moves.unblock(fixed, answer));
    }

    @Override
    public List<Task> cancel(List<Long> ids) {
        Required.argument("ids", ids);
        return moved(ids, OperatorMoves::cancel);
    }

    @Override
    public List<Task> retry(List<Long> ids) {
        return retry(ids, RetryOptions.none());
    }

    @Override
    public List<Task> forceRetry(List<Long> ids) {
        return retry(ids, RetryOptions.none().force());
    }

    @Override
    public List<Task> retry(List<Long> ids, RetryOptions options) {
        Required.argument("ids", ids);
        Required.argument("options", options);
        List<Long> fixed = List.copyOf(ids);
        return options.isDownstream()
                ? changed(fixed, write -> DownstreamRetry.retry(write, fixed, options))
                : changed(fixed, write -> new OperatorMoves(write).retry(fixed, options));
    }

    @Override
    public List<Task> archive(List<Long> ids) {
        Required.argument("ids", ids);
        return moved(ids, OperatorMoves::archive);
    }

    @Override
    public BulkChange cancelAll(TaskQuery query) {
        Required.argument("query", query);
        return BulkMoves.cancel(engine, query);
    }

    @Override
    public BulkChange retryAll(TaskQuery query, RetryOptions options) {
        Required.argument("query", query);
        Required.argument("options", options);
        return BulkRetry.retry(engine, query, options);
    }

    @Override
    public BulkChange archiveAll(TaskQuery query) {
        Required.argument("query", query);
        return BulkMoves.archive(engine, query);
    }

    @Override
    public BulkChange editAll(TaskQuery query, Consumer<NewTask.Builder> change) {
        Required.argument("query", query);
        Required.argument("change", change);
        return BulkEdit.edit(engine, query, change);
    }

    @Override
    public Task approve(long id) {
        return new ReviewsFacet(engine)
                .approve(List.of(id), Approval.withoutMerge())
                .get(0);
    }

    @Override
    public Task requestChanges(long id, String reason) {
        return new ReviewsFacet(engine).requestChanges(id, reason, List.of());
    }

    @Override
    public Comment comment(long id, String text) {
        Required.argument("text", text);
        Checks.someText("comment", text);
        return engine.write(write -> write.comment(write.lock(id).id, text));
    }

    @Override
    public Attachment attach(long id, String name, byte[] content) {
        Required.argument("name", name);
        Required.argument("content", content);
        AttachmentWriter writer =
                about(id, context -> new AttachmentWriter(context.boardLocation(), id, name, content));
        writer.writeFile();
        return engine.write(write -> {
            write.event(write.lock(id).id, null, "attached", Map.of("name", name, "size", content.length));
            return writer.record(write, engine.actor(), write.now);
        });
    }

    @Override
    public boolean signal(long id, String name, @Nullable String payload) {
        Required.argument("name", name);
        return engine.write(write -> SignalSender.send(write, id, name, payload));
    }

    private Task changed(long id, Consumer<WriteContext> useCase) {
        return changed(List.of(id), useCase).get(0);
    }

    /** Reads the tasks again, because the cascade may have moved one of them further. */
    private List<Task> changed(List<Long> ids, Consumer<WriteContext> useCase) {
        return engine.write(write -> {
            useCase.accept(write);
            write.flush();
            return write.views(ReadContext.inOrder(ids, write.tasks.read(ids)));
        });
    }

    private List<Task> moved(List<Long> ids, BiConsumer<OperatorMoves, List<Long>> move) {
        List<Long> fixed = List.copyOf(ids);
        return changed(fixed, write -> move.accept(new OperatorMoves(write), fixed));
    }
}
