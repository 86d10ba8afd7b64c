package io.kanban.dispatch.internal;

import io.kanban.internal.process.DispatcherStatus;
import io.kanban.internal.spi.BoardLocation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The dispatcher's side of {@code kanban stop} and {@code kanban status}: it reads the stop file and writes the status
 * file. It leaves both alone while another dispatcher may hold the lock.
 */
final class ControlFiles {
    private static final Logger LOG = LoggerFactory.getLogger(ControlFiles.class);

    private final BoardLocation boardLocation;
    private final LockOwnership ownership;
    private final HealthPublisher health;
    private final StopRequest stopRequests;
    private final Supplier<DispatcherStatus> status;
    private final Consumer<StopMode> onStop;

    ControlFiles(
            BoardLocation boardLocation,
            LockOwnership ownership,
            HealthPublisher health,
            Supplier<DispatcherStatus> status,
            Consumer<StopMode> onStop) {
        this.boardLocation = boardLocation;
        this.ownership = ownership;
        this.health = health;
        this.status = status;
        this.onStop = onStop;
        stopRequests = new StopRequest(boardLocation.stateDirectory(), health.instance());
    }

    /** Passes on a new stop request, and refreshes the status file. */
    void poll() throws IOException {
        try {
            if (ownership.isHeld()) {
                stopRequests.receive().ifPresent(onStop);
            }
        } finally {
            writeStatus();
        }
    }

    /** Does not wait for the next poll, so that nobody sees the next pass's work beside a problem that is over. */
    void publishIfChanged(Optional<String> problem) {
        try {
            if (!health.hasPublished(problem)) {
                writeStatus();
            }
        } catch (IOException reportedByTheNextPoll) {
            LOG.debug("cannot write the status file", reportedByTheNextPoll);
        }
    }

    void remove() {
        if (ownership.isHeld()) {
            health.removeFile();
            stopRequests.removeFile();
        }
    }

    private void writeStatus() throws IOException {
        Optional<Path> directory =
                ownership.isHeld() ? Optional.of(boardLocation.stateDirectory()) : ownership.movedTo();
        if (directory.isPresent()) {
            health.write(directory.get(), status);
        }
    }
}
