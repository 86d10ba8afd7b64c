package io.kanban.dispatch.internal;

import io.kanban.dispatch.internal.attempt.AttemptLog;
import io.kanban.dispatch.internal.attempt.CommandStarter;
import io.kanban.dispatch.internal.support.WakeSignal;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.ChangeWatcher;
import io.kanban.internal.spi.Deliveries;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** What a dispatcher does beside its passes. Each job has a thread of its own, so one that is blocked delays no other. */
final class BackgroundThreads implements AutoCloseable {
    static final Duration INTERVAL = Duration.ofMillis(250);

    private static final Duration HOUSEKEEPING_INTERVAL = Duration.ofMinutes(1);
    private static final Duration RENEWAL_RETRY = Duration.ofMillis(50);

    private final BoardInternals board;
    private final List<PeriodicTasks> threads = new ArrayList<>();

    BackgroundThreads(BoardInternals board) {
        this.board = board;
    }

    /** Serves {@code kanban stop} and {@code kanban status}, even while a pass is blocked on the board. */
    void serve(ControlFiles files) {
        thread("control").every(Duration.ZERO, INTERVAL, "read stop requests or write the status file", files::poll);
    }

    void signalChanges(WakeSignal loop) {
        thread("listener").every(Duration.ZERO, INTERVAL, "listen for changes", () -> {
            ChangeWatcher changes = new ChangeWatcher(board.wakeups());
            // This ends on a timeout, and at once on a closed board. It is called again only after an interval, so it
            // cannot spin.
            do {
                loop.signal();
            } while (changes.await(HOUSEKEEPING_INTERVAL));
        });
    }

    void keepHouse(CommandStarter starter, Path logFile) {
        AttemptLog log = AttemptLog.ofDispatcher(logFile);
        Duration interval = HOUSEKEEPING_INTERVAL;
        PeriodicTasks thread = thread("housekeeping");
        thread.every(interval, interval, "dismiss spare keepers", starter::dismissSpareKeepers);
        thread.every(interval, interval, "cap the dispatcher's log", () -> log.enforceLimit(true));
    }

    void renew(AttemptLeases leases) {
        thread("leases").every(Duration.ZERO, RENEWAL_RETRY, "renew leases", leases::keep);
    }

    void fireSchedulesAndHooksWhile(BooleanSupplier wanted) {
        Deliveries sender = board.deliveries();
        thread("ticker")
                .every(
                        Duration.ZERO,
                        INTERVAL,
                        "fire schedules and hooks",
                        () -> board.ticker().tickWhile(wanted));
        thread("webhooks").every(Duration.ZERO, INTERVAL, "send hooks' deliveries", () -> sender.sendWhile(wanted));
    }

    @Override
    public void close() {
        threads.forEach(PeriodicTasks::close);
    }

    private PeriodicTasks thread(String name) {
        PeriodicTasks thread = new PeriodicTasks(name);
        threads.add(thread);
        return thread;
    }
}
