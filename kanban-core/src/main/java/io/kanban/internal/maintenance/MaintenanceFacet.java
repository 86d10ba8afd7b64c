package io.kanban.internal.maintenance;

import io.kanban.Backup;
import io.kanban.Board;
import io.kanban.BoardDamagedException;
import io.kanban.BoardUnusableException;
import io.kanban.Cleanup;
import io.kanban.Diagnosis;
import io.kanban.Maintenance;
import io.kanban.SearchHit;
import io.kanban.TaskQuery;
import io.kanban.TryLaterException;
import io.kanban.Upgrade;
import io.kanban.internal.maintenance.backup.BackupRotation;
import io.kanban.internal.maintenance.backup.Backups;
import io.kanban.internal.maintenance.doctor.FileDoctor;
import io.kanban.internal.maintenance.doctor.ServerDoctor;
import io.kanban.internal.maintenance.doctor.StartDirectories;
import io.kanban.internal.maintenance.gc.FullCleanup;
import io.kanban.internal.maintenance.gc.GarbageCollector;
import io.kanban.internal.maintenance.gc.SpaceReclaimer;
import io.kanban.internal.maintenance.relocation.Relocation;
import io.kanban.internal.maintenance.search.SearchIndex;
import io.kanban.internal.maintenance.upgrade.Upgrader;
import io.kanban.internal.spi.MaintenanceInternals;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import io.kanban.internal.workspace.WorkspaceCollector;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The maintenance of an open board. */
public final class MaintenanceFacet implements Maintenance, MaintenanceInternals {
    private final Store store;
    private final Board owner;
    private final String actor;
    private final Duration patience;

    public MaintenanceFacet(Store store, Board owner, String actor, Duration patience) {
        this.store = store;
        this.owner = owner;
        this.actor = actor;
        this.patience = patience;
    }

    @Override
    public List<SearchHit> search(String words, int limit) {
        Required.argument("words", words);
        return search(
                words, TaskQuery.builder().includeArchived(true).limit(limit).build());
    }

    @Override
    public List<SearchHit> search(String words, TaskQuery filter) {
        Required.argument("words", words);
        Required.argument("filter", filter);
        return index().search(words, filter);
    }

    @Override
    public long reindex() {
        return index().rebuild();
    }

    @Override
    public Diagnosis doctor() {
        return examine(false);
    }

    @Override
    public Diagnosis quickDoctor() {
        return examine(true);
    }

    @Override
    public Backup backup(Path file) {
        Required.argument("file", file);
        if (onServer()) {
            throw OfflineMaintenance.notForServers(
                    "backup", "Use pg_dump on the board's schema, or `kanban copy --to DIR`.");
        }
        return new Backups(files(), patience).take(file, store.read(Transaction::now));
    }

    @Override
    public Cleanup gc(Duration olderThan) {
        Required.argument("olderThan", olderThan);
        return clean(olderThan, null, false, id -> false);
    }

    @Override
    public Cleanup previewGc(Duration olderThan) {
        Required.argument("olderThan", olderThan);
        return clean(olderThan, null, true, id -> false);
    }

    @Override
    public Cleanup fullGc(Duration olderThan) {
        return fullGc(olderThan, null, false, System.getenv());
    }

    @Override
    public Cleanup previewFullGc(Duration olderThan) {
        return fullGc(olderThan, null, true, System.getenv());
    }

    @Override
    public Cleanup gc(Duration olderThan, TaskQuery filter) {
        Required.argument("olderThan", olderThan);
        Required.argument("filter", filter);
        return clean(olderThan, filter, false, id -> false);
    }

    @Override
    public Cleanup previewGc(Duration olderThan, TaskQuery filter) {
        Required.argument("olderThan", olderThan);
        Required.argument("filter", filter);
        return clean(olderThan, filter, true, id -> false);
    }

    @Override
    public Cleanup fullGc(Duration olderThan, TaskQuery filter) {
        Required.argument("filter", filter);
        return fullGc(olderThan, filter, false, System.getenv());
    }

    @Override
    public Cleanup previewFullGc(Duration olderThan, TaskQuery filter) {
        Required.argument("filter", filter);
        return fullGc(olderThan, filter, true, System.getenv());
    }

    @Override
    public Cleanup fullGc(
            Duration olderThan, @Nullable TaskQuery filter, boolean dryRun, Map<String, String> environment) {
        Required.argument("olderThan", olderThan);
        Checks.notNegative("older than", olderThan);
        return FullCleanup.run(
                new WorkspaceCollector(owner, environment),
                (preview, workspaceGoes) -> clean(olderThan, filter, preview, workspaceGoes),
                olderThan,
                filter != null,
                dryRun);
    }

    private Cleanup clean(Duration olderThan, @Nullable TaskQuery filter, boolean dryRun, LongPredicate workspaceGoes) {
        GarbageCollector collector =
                new GarbageCollector(store, actor, Checks.notNegative("older than", olderThan), dryRun, workspaceGoes);
        collector.collect(filter);
        if (dryRun) {
            return collector.result(0, true);
        }
        collector.finishing(index()::forgetRemoved);
        if (onServer()) {
            return collector.result(0, !collector.removedAny());
        }
        SpaceReclaimer space = new SpaceReclaimer(store, patience);
        long before = space.bytes();
        // Free pages that this run did not make are what a killed one leaves.
        boolean freed = space.release();
        boolean scrubbed = !(freed || collector.removedAny()) || space.scrubBriefly();
        return collector.result(Math.max(0, before - space.bytes()), scrubbed);
    }

    @Override
    public Map<String, Long> startDirectories() {
        return store.read(StartDirectories::all);
    }

    @Override
    public void followMove(Consumer<String> notices) throws IOException {
        new Relocation(store, patience, notices).beforeDispatch();
    }

    @Override
    public long compact() {
        if (onServer()) {
            throw OfflineMaintenance.notForServers("compacting", "Use VACUUM FULL on the board's tables.");
        }
        SpaceReclaimer space = new SpaceReclaimer(store, patience);
        long before = space.bytes();
        space.rewrite();
        space.emptyWal();
        return Math.max(0, before - space.bytes());
    }

    @Override
    public Upgrade upgrade() {
        return new Upgrader(store).upgrade(actor, false);
    }

    @Override
    public Upgrade forceUpgrade() {
        return new Upgrader(store).upgrade(actor, true);
    }

    @Override
    public Upgrade previewUpgrade() {
        return new Upgrader(store).preview();
    }

    @Override
    public List<Supplier<Diagnosis>> checkSteps() {
        return onServer() ? new ServerDoctor(store).steps() : new FileDoctor(files(), patience).steps();
    }

    @Override
    public Optional<Backup> rotateBackups(Duration interval, int keep, @Nullable Path elsewhere) {
        if (onServer()) {
            return Optional.empty();
        }
        long lastEvent = store.read(board -> board.dialect().eventHorizon());
        // Each board has its own folder there, so that a new board does not rotate away the backups of a lost one.
        Path folder = elsewhere == null
                ? files().boardLocation().backups()
                : elsewhere.resolve(store.<String>read(board -> Backups.boardId(board.handle())));
        return new BackupRotation(files(), folder, patience)
                .rotate(interval, keep, store.read(Transaction::now), lastEvent);
    }

    private Diagnosis examine(boolean quick) {
        return onServer()
                ? new ServerDoctor(store).examine(quick)
                : new FileDoctor(files(), patience).examine(quick, now());
    }

    /** A damaged board cannot tell the time, and must still be examined. */
    private long now() {
        try {
            return store.read(Transaction::now);
        } catch (BoardDamagedException | BoardUnusableException | TryLaterException unreadable) {
            return System.currentTimeMillis();
        }
    }

    private SearchIndex index() {
        return new SearchIndex(store, owner.tasks(), patience);
    }

    private boolean onServer() {
        return store.boardLocation().spansHosts();
    }

    private BoardFiles files() {
        return new BoardFiles(store.boardLocation().stateDirectory());
    }
}
