package io.kanban.internal.engine;

import io.kanban.Approval;
import io.kanban.Attachment;
import io.kanban.Batch;
import io.kanban.BulkChange;
import io.kanban.Comment;
import io.kanban.CreatedTask;
import io.kanban.Explanation;
import io.kanban.NewTask;
import io.kanban.Report;
import io.kanban.RetryOptions;
import io.kanban.Run;
import io.kanban.RunLog;
import io.kanban.Stats;
import io.kanban.Task;
import io.kanban.TaskBrief;
import io.kanban.TaskFlow;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.TransactionalTasks;
import io.kanban.WaitResult;
import io.kanban.internal.engine.arrivals.JoinedTasks;
import io.kanban.internal.engine.batches.BatchReader;
import io.kanban.internal.engine.batches.BulkEdit;
import io.kanban.internal.engine.batches.BulkMoves;
import io.kanban.internal.engine.batches.BulkRetry;
import io.kanban.internal.engine.batches.DownstreamRetry;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.flow.FlowReader;
import io.kanban.internal.engine.flow.SignalSender;
import io.kanban.internal.engine.query.StatsReader;
import io.kanban.internal.engine.query.StatusExplainer;
import io.kanban.internal.engine.query.TaskAwaiter;
import io.kanban.internal.engine.query.TaskLister;
import io.kanban.internal.engine.review.ReviewsFacet;
import io.kanban.internal.engine.runs.EarlierResults;
import io.kanban.internal.engine.summary.BriefView;
import io.kanban.internal.engine.summary.LogView;
import io.kanban.internal.engine.summary.ReportView;
import io.kanban.internal.engine.tasks.AttachmentWriter;
import io.kanban.internal.engine.tasks.DependencyEditor;
import io.kanban.internal.engine.tasks.DependencyResolver;
import io.kanban.internal.engine.tasks.OperatorMoves;
import io.kanban.internal.engine.tasks.TaskCreator;
import io.kanban.internal.engine.tasks.TaskEditor;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.Edge;
import io.kanban.internal.spi.Batches;
import io.kanban.internal.store.dao.CommentDao;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks arguments, and runs each use case of {@link Tasks} in its transaction. */
final class TasksFacet implements Tasks {
    private final Engine engine;

    TasksFacet(Engine engine) {
        this.engine = engine;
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
    public Task get(long id) {
        return engine.read(context -> context.view(context.task(id)));
    }

    @Override
    public Task get(String idOrKey) {
        Required.argument("idOrKey", idOrKey);
        return find(idOrKey)
                .orElseThrow(() -> ReadContext.noSuchTask(Checks.isId(idOrKey) ? idOrKey : "'" + idOrKey + "'"));
    }

    @Override
    public Optional<Task> find(String idOrKey) {
        Required.argument("idOrKey", idOrKey);
        Checks.reference("task", idOrKey);
        List<Task> found = engine.read(context -> context.views(
                Checks.isId(idOrKey)
                        ? context.tasks.read(List.of(Checks.id(idOrKey)))
                        : context.tasks.readByKeys(List.of(idOrKey))));
        return found.isEmpty() ? Optional.empty() : Optional.of(found.get(0));
    }

    @Override
    public Stream<Task> list(TaskQuery query) {
        Required.argument("query", query);
        return TaskLister.list(engine, query);
    }

    @Override
    public Map<TaskStatus, Long> count(TaskQuery query) {
        Required.argument("query", query);
        return engine.read(context -> TaskLister.count(context, query));
    }

    @Override
    public Stats stats(TaskQuery query) {
        Required.argument("query", query);
        return engine.read(context -> StatsReader.stats(context, query));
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
    public List<Comment> comments(long id) {
        return about(id, context -> context.transaction.dao(CommentDao.class).ofTask(id));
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
    public List<Attachment> attachments(long id) {
        return engine.read(context -> AttachmentWriter.list(context, id));
    }

    @Override
    public byte[] attachmentContent(long id, String name) {
        Required.argument("name", name);
        Checks.name("attachment name", name);
        return engine.read(context -> AttachmentWriter.content(context, id, name));
    }

    @Override
    public List<Run> runs(long id) {
        return engine.read(context -> EarlierResults.runsOf(context, context.task(id)));
    }

    @Override
    public List<Long> children(long id) {
        return about(
                id,
                context -> context.edges.fromParents(List.of(id)).stream()
                        .map(Edge::child)
                        .sorted()
                        .toList());
    }

    @Override
    public Stream<Task> parents(long id) {
        return new FlowFacet(engine).parents(id, 0);
    }

    @Override
    public Stream<Task> subtasks(long id) {
        return new FlowFacet(engine).subtasks(id, 0);
    }

    @Override
    public TaskFlow flow(long id) {
        return engine.read(context -> FlowReader.flowOf(context, id));
    }

    @Override
    public boolean signal(long id, String name, @Nullable String payload) {
        Required.argument("name", name);
        return engine.write(write -> SignalSender.send(write, id, name, payload));
    }

    @Override
    public Explanation why(long id) {
        return engine.read(context -> new StatusExplainer(context).explain(id));
    }

    @Override
    public TaskBrief context(long id) {
        return new BriefView(engine, this, id);
    }

    @Override
    public RunLog log(Run run) {
        Required.argument("run", run);
        return new LogView(new SupervisionFacet(engine), engine.store().boardLocation(), run);
    }

    @Override
    public Report report() {
        return new ReportView(engine, this, null, this::now);
    }

    @Override
    public Report report(String batch) {
        Required.argument("batch", batch);
        return new ReportView(engine, this, batch, this::now);
    }

    @Override
    public Batch batch(String name) {
        Required.argument("name", name);
        Checks.name("batch", name);
        return engine.read(context -> BatchReader.read(context, name)).orElseThrow(() -> Batches.missing(name));
    }

    @Override
    public Stream<Batch> batches() {
        return BatchReader.list(engine, Long.MAX_VALUE);
    }

    @Override
    public Stream<Batch> batches(long startAfter) {
        return BatchReader.list(engine, Checks.atLeast("the id to start after", startAfter, 1));
    }

    @Override
    public WaitResult await(TaskQuery query, @Nullable Duration timeout) {
        Required.argument("query", query);
        return new TaskAwaiter(engine, query).await(timeout == null ? null : Checks.notNegative("timeout", timeout));
    }

    private Instant now() {
        return engine.read(context -> Instant.ofEpochMilli(context.now));
    }

    private <T> T about(long id, Function<ReadContext, T> question) {
        return engine.read(context -> {
            context.requireTask(id);
            return question.apply(context);
        });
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
