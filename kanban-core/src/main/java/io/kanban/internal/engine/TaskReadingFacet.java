package io.kanban.internal.engine;

import io.kanban.Attachment;
import io.kanban.Batch;
import io.kanban.Comment;
import io.kanban.Explanation;
import io.kanban.Report;
import io.kanban.Run;
import io.kanban.RunLog;
import io.kanban.Stats;
import io.kanban.Task;
import io.kanban.TaskBrief;
import io.kanban.TaskFlow;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.WaitResult;
import io.kanban.internal.engine.batches.BatchReader;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.flow.FlowReader;
import io.kanban.internal.engine.query.StatsReader;
import io.kanban.internal.engine.query.StatusExplainer;
import io.kanban.internal.engine.query.TaskAwaiter;
import io.kanban.internal.engine.query.TaskLister;
import io.kanban.internal.engine.runs.EarlierResults;
import io.kanban.internal.engine.summary.BriefView;
import io.kanban.internal.engine.summary.LogView;
import io.kanban.internal.engine.summary.ReportView;
import io.kanban.internal.engine.tasks.AttachmentWriter;
import io.kanban.internal.model.Edge;
import io.kanban.internal.spi.Batches;
import io.kanban.internal.spi.Overviews;
import io.kanban.internal.store.dao.CommentDao;
import io.kanban.internal.store.overview.RelativeQueries;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The methods of {@link Tasks} that only read. {@link TasksFacet} adds those that change tasks. */
abstract class TaskReadingFacet implements Tasks {
    final Engine engine;

    TaskReadingFacet(Engine engine) {
        this.engine = engine;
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
    public List<Comment> comments(long id) {
        return about(id, context -> context.transaction.dao(CommentDao.class).ofTask(id));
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
                context -> context.isForViews()
                        ? new RelativeQueries(context.transaction).firstChildren(id, Overviews.MOST_RELATIVES)
                        : context.edges.fromParents(List.of(id)).stream()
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

    final <T> T about(long id, Function<ReadContext, T> question) {
        return engine.read(context -> {
            context.requireTask(id);
            return question.apply(context);
        });
    }
}
