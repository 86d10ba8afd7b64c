package io.kanban.internal.maintenance.upgrade;

import io.kanban.Backup;
import io.kanban.ConflictException;
import io.kanban.KanbanException;
import io.kanban.TryLaterException;
import io.kanban.Upgrade;
import io.kanban.internal.maintenance.backup.BackupRotation;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.store.Deadline;
import io.kanban.internal.store.EarlierProgram;
import io.kanban.internal.store.Migration;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.dao.UpgradeDao;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.text.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives a board the newest format: it looks for programs of earlier releases, takes a backup, and migrates. */
public final class Upgrader {
    private static final int MOST_NAMED = 10;
    private static final UpgradeView NOTHING_TO_DO = new UpgradeView(Store.FORMAT, Optional.empty(), List.of());

    private final Store store;
    private final Duration patience;
    private final Consumer<String> notices;

    private record UpgradeView(int fromFormat, Optional<Path> backup, List<EarlierProgram> seen) implements Upgrade {
        @Override
        public int toFormat() {
            return Store.FORMAT;
        }

        @Override
        public List<String> earlierPrograms() {
            return describe(seen, true);
        }
    }

    public Upgrader(Store store) {
        this.store = store;
        this.patience = store.settings().patience();
        this.notices = store.settings().notices();
    }

    public Upgrade preview() {
        return isCurrent() ? NOTHING_TO_DO : withDoubtsTold(store.migrate(migration -> survey(migration, null)));
    }

    public Upgrade upgrade(String actor, boolean force) {
        if (isCurrent()) {
            return NOTHING_TO_DO;
        }
        return withDoubtsTold(
                store.boardLocation().spansHosts() ? migrate(actor, force, null) : backUpAndMigrate(actor, force));
    }

    /** Upgrades the board because a write needs that, and tells the user, who did not ask for it. */
    public void upgradeFor(String purpose, String actor) {
        Upgrade upgrade = upgrade(actor, false);
        if (upgrade.fromFormat() < upgrade.toFormat()) {
            notices.accept("upgraded the board at " + store.boardLocation().location() + " from format "
                    + upgrade.fromFormat()
                    + " to " + upgrade.toFormat() + " for " + purpose + ", so earlier releases can no longer use it"
                    + upgrade.backup().map(file -> "; its backup is " + file).orElse(""));
        }
    }

    // The lock is held for the block, and not otherwise used.
    @SuppressWarnings("try")
    private UpgradeView backUpAndMigrate(String actor, boolean force) {
        BoardFiles files = new BoardFiles(store.boardLocation().stateDirectory());
        try (DispatcherLock alone = awaitTurn(files)) {
            // Looking twice spares a backup that would be refused, and finds a program that started during it.
            UpgradeView plan = store.migrate(migration -> survey(migration, null));
            if (plan.fromFormat() == Store.FORMAT) {
                return plan;
            }
            refuseIfInUse(plan, force);
            Backup backup = new BackupRotation(files, files.boardLocation().backups(), patience)
                    .takeLasting("before-format-" + Store.FORMAT, store.read(Transaction::now));
            backup.missingAttachments()
                    .forEach(name -> notices.accept(
                            "attachment " + name + " is not in the backup: its file is missing or changed"));
            try {
                return migrate(actor, force, backup.file());
            } catch (KanbanException failed) {
                // Otherwise a script that keeps trying would fill the disk.
                if (leftTheBoardAsItWas(failed)) {
                    backup.file().toFile().delete();
                }
                throw failed;
            }
        }
    }

    /** The code {@code internal} means that SQLite refused a statement, as it does when a table's name is taken. */
    private static boolean leftTheBoardAsItWas(KanbanException failure) {
        return failure instanceof ConflictException
                || failure instanceof TryLaterException
                || failure.code().equals("internal");
    }

    /** The migration is safe to race by itself. Taking turns keeps each rival from making a backup of its own. */
    private DispatcherLock awaitTurn(BoardFiles files) {
        Deadline deadline = new Deadline(patience);
        do {
            Optional<DispatcherLock> lock =
                    DispatcherLock.tryAcquire(files.directory().resolve("upgrade.lock"), "upgrade");
            if (lock.isPresent()) {
                return lock.get();
            }
        } while (deadline.pause());
        throw new TryLaterException(
                "busy",
                "another program is still upgrading the board at " + files.directory() + " after "
                        + Durations.format(patience),
                "Try again when it has finished.");
    }

    private UpgradeView migrate(String actor, boolean force, @Nullable Path backup) {
        return store.migrate(migration -> {
            UpgradeView upgrade = survey(migration, backup);
            if (upgrade.fromFormat() < Store.FORMAT) {
                refuseIfInUse(upgrade, force);
                migration.apply();
                Transaction transaction = migration.transaction();
                transaction
                        .dao(UpgradeDao.class)
                        .insert(new UpgradeDao.UpgradeRow(
                                upgrade.fromFormat(),
                                Store.FORMAT,
                                transaction.now(),
                                actor,
                                backup == null ? null : backup.toString()));
            }
            return upgrade;
        });
    }

    private UpgradeView survey(Migration migration, @Nullable Path backup) {
        Transaction transaction = migration.transaction();
        if (transaction.format() == Store.FORMAT) {
            return NOTHING_TO_DO;
        }
        return new UpgradeView(
                transaction.format(),
                Optional.ofNullable(backup),
                EarlierDispatchers.addTo(
                        migration.earlierPrograms(),
                        transaction,
                        store.boardLocation().spansHosts()));
    }

    private void refuseIfInUse(Upgrade upgrade, boolean force) {
        if (!force && !upgrade.earlierPrograms().isEmpty()) {
            throw new ConflictException(
                    "earlier_release",
                    "cannot upgrade the board at " + store.boardLocation().location() + " to format " + Store.FORMAT
                            + ": an earlier release of kanban has it open, in " + list(upgrade.earlierPrograms()),
                    "Restart those programs with this release, and try again. `kanban upgrade --force` locks them out.");
        }
    }

    private Upgrade withDoubtsTold(UpgradeView upgrade) {
        List<String> doubtful = describe(upgrade.seen(), false);
        if (!doubtful.isEmpty() && upgrade.earlierPrograms().isEmpty()) {
            notices.accept(
                    "an earlier release of kanban is connected to the same database, but was not seen to use this"
                            + " board: " + list(doubtful));
        }
        return upgrade;
    }

    private boolean isCurrent() {
        return store.read(Transaction::format) == Store.FORMAT;
    }

    private static List<String> describe(List<EarlierProgram> programs, boolean onThisBoard) {
        return programs.stream()
                .filter(program -> program.onThisBoard() == onThisBoard)
                .map(EarlierProgram::description)
                .toList();
    }

    private static String list(List<String> programs) {
        return programs.size() <= MOST_NAMED
                ? String.join(", ", programs)
                : list(programs.subList(0, MOST_NAMED)) + " and " + (programs.size() - MOST_NAMED) + " more";
    }
}
