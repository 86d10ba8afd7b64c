package io.kanban.dispatch.internal;

import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.dispatch.internal.support.MonotonicClock;
import io.kanban.internal.process.DispatcherStatus;
import io.kanban.internal.spi.BoardInternals;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Publishes how a dispatcher is doing: in the status file, and on the board. */
final class HealthPublisher {
    private static final long FILE_MILLIS = 5_000;
    private static final long BOARD_MILLIS = 10_000;

    private final String instance = Long.toHexString(ThreadLocalRandom.current().nextLong());
    private final BoardInternals board;
    private final DispatcherSettings settings;
    private final Instant startedAt = Instant.now();
    private volatile long lastPass = MonotonicClock.now();
    private List<Object> written = List.of();
    private volatile Optional<String> published = Optional.empty();
    private long writtenAt;
    private Optional<String> announced = Optional.empty();
    private long announceAt = Long.MIN_VALUE;

    HealthPublisher(BoardInternals board, DispatcherSettings settings) {
        this.board = board;
        this.settings = settings;
    }

    String instance() {
        return instance;
    }

    /** Notes that the loop has made a pass, and updates the board's record of this dispatcher if that is due. */
    void passed(Optional<String> problem) {
        long now = MonotonicClock.now();
        if (now >= announceAt || !problem.equals(announced)) {
            board.supervision()
                    .announce(settings.request(settings.workers(), Set.of()), startedAt, problem.orElse(null));
            announced = problem;
            announceAt = now + BOARD_MILLIS;
        }
        lastPass = now;
    }

    DispatcherStatus status(boolean stopping, int running, Optional<String> problem) {
        return new DispatcherStatus(
                instance,
                ProcessHandle.current().pid(),
                stopping,
                settings.workers(),
                running,
                settings.lanes(),
                settings.batch(),
                startedAt,
                lastPass,
                problem.orElse(null));
    }

    boolean hasPublished(Optional<String> problem) {
        return published.equals(problem);
    }

    /**
     * Rewrites the status file if the status has changed or the file is getting old. The status is read inside the
     * lock, so that a slow thread cannot overwrite a newer status with an older one.
     */
    synchronized void write(Path directory, Supplier<DispatcherStatus> present) throws IOException {
        DispatcherStatus status = present.get();
        published = Optional.ofNullable(status.reported());
        List<Object> news = List.of(status.stopping(), status.running(), published);
        long now = MonotonicClock.now();
        if (!news.equals(written) || now - writtenAt >= FILE_MILLIS) {
            DispatcherStatus.file(directory).writeEvenIfFull(status.fields());
            written = news;
            writtenAt = now;
        }
    }

    void removeFile() {
        DispatcherStatus.file(board.boardLocation().stateDirectory())
                .path()
                .toFile()
                .delete();
    }
}
