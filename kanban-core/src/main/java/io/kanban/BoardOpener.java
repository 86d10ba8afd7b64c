package io.kanban;

import io.kanban.internal.engine.Boards;
import io.kanban.internal.engine.RestoreQuiescer;
import io.kanban.internal.maintenance.OfflineMaintenance;
import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.sqlite.JournalMode;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Options for opening a board. Get one from {@link Kanban#at(Path)}. */
public final class BoardOpener {
    private final BoardAddress address;
    private Map<String, String> environment = System.getenv();
    private @Nullable Clock clock;
    private @Nullable Duration patience;
    private @Nullable String journalMode;
    private @Nullable String actor;
    private Consumer<String> notices =
            notice -> LoggerFactory.getLogger(Kanban.class).warn("{}", notice);

    BoardOpener(BoardAddress address) {
        this.address = address;
    }

    /** The board's time, for tests. By default it is this machine's, or the PostgreSQL server's. */
    public BoardOpener clock(@Nullable Clock clock) {
        this.clock = clock;
        return this;
    }

    /** How long to wait for a busy board; by default {@code KANBAN_BUSY_TIMEOUT}, else 30 seconds. */
    public BoardOpener patience(Duration patience) {
        Required.argument("patience", patience);
        this.patience = Checks.notNegative("patience", patience);
        return this;
    }

    /** {@code wal} or {@code delete}: a file board gets this mode, or opening fails. */
    public BoardOpener journalMode(String mode) {
        Required.argument("mode", mode);
        this.journalMode = JournalMode.parse(mode);
        return this;
    }

    /** The name to record in events and comments; by default the user's. */
    public BoardOpener actor(String actor) {
        Required.argument("actor", actor);
        this.actor = Checks.name("actor", actor);
        return this;
    }

    /** The variables to read instead of this process's, such as {@code PGPASSWORD} and {@code KANBAN_STATE_DIR}. */
    public BoardOpener environment(Map<String, String> environment) {
        Required.argument("environment", environment);
        this.environment = Map.copyOf(environment);
        return this;
    }

    /** Receives warnings about the board, which are otherwise logged. */
    public BoardOpener notices(Consumer<String> notices) {
        Required.argument("notices", notices);
        this.notices = notices;
        return this;
    }

    /**
     * Opens the board.
     *
     * @throws NotFoundException if there is none
     */
    public Board open() {
        return keepingInterrupt(() -> Boards.open(settings(false), actor));
    }

    /** Opens the board, creating it if there is none. */
    public Board openOrCreate() {
        return keepingInterrupt(() -> Boards.open(settings(true), actor));
    }

    /** A file board's journal mode: {@code wal} or {@code delete}. */
    public String readJournalMode() {
        return keepingInterrupt(() -> JournalMode.of(settings(false)));
    }

    /**
     * Switches a file board to {@code wal} or {@code delete}, and returns the mode that it had. Boards that this process
     * has open carry on afterwards.
     *
     * @throws ConflictException at once if another process has the board open; the message names it
     */
    public String switchJournalMode(String mode) {
        Required.argument("mode", mode);
        return keepingInterrupt(() -> JournalMode.change(settings(false), JournalMode.parse(mode)));
    }

    /**
     * Like {@link Maintenance#doctor}, also for a board that cannot be opened.
     *
     * @throws NotFoundException if there is no board
     */
    public Diagnosis doctor() {
        return keepingInterrupt(() -> OfflineMaintenance.doctor(settings(false), false));
    }

    /** Like {@link Maintenance#quickDoctor}, also for a board that cannot be opened. */
    public Diagnosis quickDoctor() {
        return keepingInterrupt(() -> OfflineMaintenance.doctor(settings(false), true));
    }

    /**
     * Builds a new board in an empty directory from every readable row of this one, which it does not change.
     *
     * @throws BoardDamagedException if no sound board can be made of it
     */
    public Recovery recover(Path directory) {
        Required.argument("directory", directory);
        return keepingInterrupt(() -> OfflineMaintenance.recover(settings(false), directory));
    }

    /**
     * Replaces this board with a backup, or with a copy of the board in a directory, such as one that {@link #recover}
     * made. The old board is kept. Open runs end as interrupted, every lane is paused, and no id is used again.
     *
     * @throws InvalidInputException if the backup does not pass verification
     * @throws ConflictException while a dispatched attempt is still running, or another process has the board open
     */
    public Restoration restore(Path backup) {
        Required.argument("backup", backup);
        return keepingInterrupt(() ->
                OfflineMaintenance.restore(settings(false), backup, prepared -> RestoreQuiescer.halt(prepared, actor)));
    }

    /**
     * Preserves the thread's interrupt. On first use, the SQLite driver waits for a process and swallows any interrupt.
     */
    private static <T> T keepingInterrupt(Supplier<T> use) {
        boolean interrupted = Thread.interrupted();
        try {
            return use.get();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private OpenSettings settings(boolean create) {
        Duration wait = patience != null ? patience : OpenSettings.patienceFrom(environment);
        return new OpenSettings(address, create, clock, wait, journalMode, environment, notices);
    }
}
