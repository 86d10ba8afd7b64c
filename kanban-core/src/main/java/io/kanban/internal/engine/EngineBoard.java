package io.kanban.internal.engine;

import io.kanban.Board;
import io.kanban.Claims;
import io.kanban.Events;
import io.kanban.Hooks;
import io.kanban.KanbanException;
import io.kanban.Lanes;
import io.kanban.Maintenance;
import io.kanban.Run;
import io.kanban.Schedules;
import io.kanban.Stats;
import io.kanban.Task;
import io.kanban.TaskQuery;
import io.kanban.Tasks;
import io.kanban.internal.engine.batches.BatchReader;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.flow.SubtaskTree;
import io.kanban.internal.engine.hooks.DeliveriesFacet;
import io.kanban.internal.engine.hooks.HooksFacet;
import io.kanban.internal.engine.lanes.LanesFacet;
import io.kanban.internal.engine.overview.OverviewFacet;
import io.kanban.internal.engine.query.StatsReader;
import io.kanban.internal.engine.query.TaskLister;
import io.kanban.internal.engine.review.ReviewsFacet;
import io.kanban.internal.engine.schedules.SchedulesFacet;
import io.kanban.internal.engine.tasks.TaskCreator;
import io.kanban.internal.engine.tasks.TaskEditor;
import io.kanban.internal.engine.triggers.BoardTicker;
import io.kanban.internal.maintenance.MaintenanceFacet;
import io.kanban.internal.model.TaskLine;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.spi.Deliveries;
import io.kanban.internal.spi.FlowBackend;
import io.kanban.internal.spi.Overviews;
import io.kanban.internal.spi.ReviewBackend;
import io.kanban.internal.spi.Supervision;
import io.kanban.internal.spi.TaskImporter;
import io.kanban.internal.spi.Ticker;
import io.kanban.internal.spi.Wakeups;
import io.kanban.internal.spi.WorkerBackend;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.dao.TaskDao;
import io.kanban.internal.store.dao.TaskFilter;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The implementation of {@link Board}. It hands out the facets, which all share one {@link Engine} and its store. */
final class EngineBoard implements Board, BoardInternals {
    private final Engine engine;
    private final Duration patience;
    private final boolean ownsStore;
    private final AtomicBoolean closed;

    EngineBoard(Engine engine, Duration patience) {
        this(engine, patience, true, new AtomicBoolean());
    }

    private EngineBoard(Engine engine, Duration patience, boolean ownsStore, AtomicBoolean closed) {
        this.closed = closed;
        this.patience = patience;
        this.engine = engine;
        this.ownsStore = ownsStore;
    }

    Engine engine() {
        return engine;
    }

    Store store() {
        return engine.store();
    }

    @Override
    public Tasks tasks() {
        return new TasksFacet(engine);
    }

    @Override
    public Claims claims() {
        return new ClaimsFacet(engine);
    }

    @Override
    public Lanes lanes() {
        return new LanesFacet(engine);
    }

    @Override
    public Schedules schedules() {
        return new SchedulesFacet(engine);
    }

    @Override
    public Events events() {
        return new EventsFacet(this);
    }

    @Override
    public Maintenance maintenance() {
        return maintenanceInternals();
    }

    @Override
    public MaintenanceFacet maintenanceInternals() {
        return new MaintenanceFacet(store(), this, engine.actor(), patience);
    }

    @Override
    public Stats stats() {
        return engine.read(StatsReader::stats);
    }

    @Override
    public String location() {
        return boardLocation().location();
    }

    @Override
    public Board beforeUpgrade(Runnable check) {
        return new EngineBoard(engine.beforeUpgrade(check), patience, false, closed);
    }

    @Override
    public Board actingAs(String actor) {
        Required.argument("actor", actor);
        return new EngineBoard(engine.actingAs(Checks.name("actor", actor)), patience, false, closed);
    }

    @Override
    public Board forViews() {
        return new EngineBoard(engine.forViews(), patience, false, closed);
    }

    @Override
    public Board ifVersion(long id, long version) {
        Engine checking = engine.requiring(write -> {
            // The change may be a cancel, which must lock the subtasks before their spawner.
            SubtaskTree.lockBeforeCancel(write, List.of(id));
            TaskEditor.requireVersion(id, write.lock(id).version, version);
        });
        return new EngineBoard(checking, patience, false, closed);
    }

    @Override
    public void close() {
        if (ownsStore) {
            closed.set(true);
            store().close();
        }
    }

    @Override
    public Object internals() {
        return (Source) () -> this;
    }

    @Override
    public void requireOpen() {
        if (closed.get()) {
            throw new KanbanException("closed", "the board has been closed", null, null);
        }
    }

    @Override
    public BoardLocation boardLocation() {
        return store().boardLocation();
    }

    @Override
    public ReviewBackend reviewBackend() {
        return new ReviewsFacet(engine);
    }

    @Override
    public Supervision supervision() {
        return new SupervisionFacet(engine);
    }

    @Override
    public WorkerBackend workerBackend() {
        return new WorkerFacet(engine);
    }

    @Override
    public TaskImporter importing() {
        return (rows, dryRun) -> dryRun
                ? engine.rehearse(write -> TaskCreator.importRows(write, rows, true))
                : engine.write(write -> TaskCreator.importRows(write, rows, false));
    }

    @Override
    public Hooks hooks() {
        return new HooksFacet(engine, Triggers.hookMatcher(engine));
    }

    @Override
    public Deliveries deliveries() {
        return new DeliveriesFacet(engine, Triggers.hookMatcher(engine));
    }

    @Override
    public Ticker ticker() {
        return new BoardTicker(engine, Triggers.dueWork(engine));
    }

    @Override
    public FlowBackend flows() {
        return new FlowFacet(engine);
    }

    @Override
    public Overviews overviews() {
        return new OverviewFacet(engine);
    }

    @Override
    public Wakeups wakeups() {
        return store().wakeups();
    }

    @Override
    public boolean takesWrites() {
        return store().takesWrites();
    }

    @Override
    public int mostConnections() {
        return store().mostConnections();
    }

    @Override
    public Stream<Task> listAhead(TaskQuery query) {
        return TaskLister.listAhead(engine, query);
    }

    @Override
    public Stream<TaskLine> lines(TaskQuery query) {
        return TaskLister.lines(engine, query);
    }

    @Override
    public Map<Long, Run> lastRuns(List<Long> taskIds) {
        return engine.read(context ->
                context.runs.lastOf(taskIds).stream().collect(Collectors.toMap(run -> run.taskId, context::view)));
    }

    @Override
    public List<Long> queue(TaskQuery query) {
        return engine.read(context -> new TaskFilter(context.transaction, query, context.now).queue());
    }

    @Override
    public List<String> keysStartingWith(String prefix, int most) {
        return engine.read(context -> context.transaction.dao(TaskDao.class).keysStartingWith(prefix, most));
    }

    @Override
    public List<String> labelsContaining(String part, int most) {
        return engine.read(context -> context.transaction.dao(TaskDao.class).labelListsContaining(part, most)).stream()
                .flatMap(list -> NameList.decode(list).stream())
                .filter(label -> label.contains(part))
                .distinct()
                .sorted()
                .limit(most)
                .toList();
    }

    @Override
    public Stream<String> batchNames() {
        return BatchReader.names(engine, Long.MAX_VALUE);
    }

    @Override
    public Instant now() {
        return Instant.ofEpochMilli(store().read(Transaction::now));
    }

    @Override
    public String toString() {
        return "board " + location();
    }
}
