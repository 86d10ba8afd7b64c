package io.kanban.dispatch;

import io.kanban.Board;
import io.kanban.dispatch.internal.DispatcherLoop;
import io.kanban.dispatch.internal.StopMode;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs a board's tasks that have a command, each as a supervised process. One dispatcher runs per board and host.
 *
 * <pre>{@code
 * try (Dispatcher dispatcher = Dispatcher.on(board).workers(4).start()) {
 *     board.tasks().create(NewTask.titled("build").shell("make").build());
 *     dispatcher.awaitIdle();
 * }
 * }</pre>
 *
 * <p>It is thread-safe, and keeps the JVM alive until it has ended. Close it before its board.
 */
public final class Dispatcher implements AutoCloseable {
    private static final Duration FOR_EVER = Duration.ofDays(365_000);

    private final DispatcherLoop dispatch;

    private Dispatcher(DispatcherLoop dispatch) {
        this.dispatch = dispatch;
    }

    /** Prepares a dispatcher for a board. */
    public static Builder on(Board board) {
        Required.argument("board", board);
        return new Builder(board);
    }

    /** Like {@link #awaitIdle(Duration)}, without a limit. */
    public boolean awaitIdle() {
        return awaitIdle(FOR_EVER);
    }

    /**
     * Waits until no worker is running and no task is left for this dispatcher to start. It waits for tasks that are
     * backing off before a retry, but not for future start times or paused lanes.
     *
     * @return false if the time ran out, the dispatcher ended, or the thread was interrupted
     */
    public boolean awaitIdle(Duration timeout) {
        Required.argument("timeout", timeout);
        CompletableFuture<Boolean> idle = dispatch.whenIdle();
        try {
            return idle.get(TimeUnit.MILLISECONDS.convert(timeout), TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        } catch (ExecutionException | TimeoutException notIdle) {
            return false;
        } finally {
            idle.complete(false);
        }
    }

    /**
     * What stops the dispatcher from working, such as a damaged board or a lost lock. It resumes once that is fixed.
     */
    public Optional<String> problem() {
        return dispatch.status().problem();
    }

    /** Stops claiming tasks, waits for the running workers to finish, and then ends the dispatcher. */
    public void drain() {
        end(StopMode.DRAIN);
    }

    /**
     * Ends the workers and then the dispatcher. Their runs are {@code interrupted}, which does not use up an attempt.
     */
    public void kill() {
        end(StopMode.KILL);
    }

    /**
     * Ends the dispatcher and leaves its workers running for the next one to adopt. On PostgreSQL it waits for them as
     * {@link #drain()} does, because nothing would renew their leases.
     */
    @Override
    public void close() {
        end(StopMode.LEAVE);
    }

    /** If the caller is interrupted it stops waiting, but the dispatcher still shuts down. */
    private void end(StopMode mode) {
        dispatch.stop(mode);
        try {
            dispatch.awaitEnd(FOR_EVER);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Options for a dispatcher. */
    public static final class Builder {
        private final Board board;
        private final Set<String> lanes = new LinkedHashSet<>();
        private int workers = DispatcherSettings.defaultWorkers();
        private @Nullable String batch;
        private @Nullable Duration crashGrace;
        private Duration killGrace = DispatcherSettings.DEFAULT_KILL_GRACE;
        private Map<String, String> environment = System.getenv();
        private @Nullable Path launcherDirectory;

        private Builder(Board board) {
            this.board = board;
        }

        /** The most workers that run at once; by default the number of cores. */
        public Builder workers(int workers) {
            this.workers = (int) Checks.atLeast("workers", workers, 1);
            return this;
        }

        /** Adds a lane to serve. With none, it serves all. */
        public Builder lane(String lane) {
            Required.argument("lane", lane);
            lanes.add(Checks.name("lane", lane));
            return this;
        }

        /** Serves only this batch. */
        public Builder batch(String batch) {
            Required.argument("batch", batch);
            this.batch = Checks.name("batch", batch);
            return this;
        }

        /**
         * How long after its start a worker that has vanished without an exit code is counted as crashed. The default
         * is {@code KANBAN_CRASH_GRACE_SECONDS}, or else 30 seconds.
         */
        public Builder crashGrace(Duration grace) {
            Required.argument("grace", grace);
            crashGrace = Checks.notNegative("the crash grace", grace);
            return this;
        }

        /** How long a worker has between TERM and KILL; by default 5 seconds. */
        public Builder killGrace(Duration grace) {
            Required.argument("grace", grace);
            killGrace = Checks.notNegative("the kill grace", grace);
            return this;
        }

        /** The variables that workers inherit, instead of this process's. */
        public Builder environment(Map<String, String> environment) {
            Required.argument("environment", environment);
            this.environment = Map.copyOf(environment);
            return this;
        }

        /** The directory that holds the {@code kanban} command, to put first on workers' {@code PATH}. */
        public Builder launcherDirectory(Path directory) {
            Required.argument("directory", directory);
            launcherDirectory = directory.toAbsolutePath();
            return this;
        }

        /**
         * Takes the dispatcher lock, adopts the workers that an earlier dispatcher left, and begins to claim.
         *
         * @throws io.kanban.ConflictException if another process, or another dispatcher in this one, holds the lock
         * @throws io.kanban.BoardUnusableException if the lock cannot be taken here
         */
        public Dispatcher start() {
            Duration grace = crashGrace != null
                    ? crashGrace
                    : DispatcherSettings.crashGraceFrom(
                            environment,
                            notice -> LoggerFactory.getLogger(Dispatcher.class).warn("{}", notice));
            DispatcherSettings settings = new DispatcherSettings(
                    workers, List.copyOf(lanes), batch, grace, killGrace, environment, launcherDirectory, false);
            DispatcherLock lock = DispatcherLock.acquire(
                    BoardInternals.of(board).boardLocation().dispatcherLock(), DispatcherLock.DISPATCHER);
            return new Dispatcher(new DispatcherLoop(board, settings, lock, task -> {}).start());
        }
    }
}
