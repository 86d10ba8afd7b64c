package io.kanban.dispatch.internal.support;

import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.internal.text.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a dispatcher works.
 *
 * @param lanes empty for all
 * @param batch null for all
 * @param environment what workers inherit
 * @param launcherDirectory holds the {@code kanban} command, for workers' {@code PATH}
 * @param scratchBoard whether the board lasts only for one command. Its workers are then told nothing of it, so that
 *     a {@code kanban} among them finds the caller's board. Their standard output goes to a file beside the log, and
 *     the board is neither checked nor backed up.
 */
public record DispatcherSettings(
        int workers,
        List<String> lanes,
        @Nullable String batch,
        Duration crashGrace,
        Duration killGrace,
        Map<String, String> environment,
        @Nullable Path launcherDirectory,
        boolean scratchBoard) {

    /** On a scratch board, the name of the file with a run's standard output is its log's and then this. */
    public static final String STDOUT_SUFFIX = ".stdout";

    public static final Duration DEFAULT_KILL_GRACE = Duration.ofSeconds(5);
    private static final Duration DEFAULT_CRASH_GRACE = Duration.ofSeconds(30);
    private static final String CRASH_GRACE_VARIABLE = "KANBAN_CRASH_GRACE_SECONDS";

    public static int defaultWorkers() {
        return Runtime.getRuntime().availableProcessors();
    }

    /** The variable's value, or the default, with a notice if the variable is set to anything but a number. */
    public static Duration crashGraceFrom(Map<String, String> environment, Consumer<String> notices) {
        String value = environment.get(CRASH_GRACE_VARIABLE);
        if (value == null) {
            return DEFAULT_CRASH_GRACE;
        }
        if (value.strip().matches("\\d{1,9}(\\.\\d+)?")) {
            return Durations.parse(CRASH_GRACE_VARIABLE, value);
        }
        notices.accept(CRASH_GRACE_VARIABLE + " is '" + value + "', not a number of seconds; the crash grace is "
                + Durations.format(DEFAULT_CRASH_GRACE));
        return DEFAULT_CRASH_GRACE;
    }

    public DispatcherSettings forScratchBoard() {
        return new DispatcherSettings(
                workers, lanes, batch, crashGrace, killGrace, environment, launcherDirectory, true);
    }

    /** A scratch board keeps its logs in one folder, since making and removing one for each job took a tenth of its time. */
    public Path logFile(BoardLocation board, long taskId, int runNumber) {
        return scratchBoard ? scratchLogFile(board, taskId, runNumber) : board.logFile(taskId, runNumber);
    }

    public static Path scratchLogFile(BoardLocation board, long taskId, int runNumber) {
        return board.logs().resolve(taskId + "-" + runNumber + ".log");
    }

    public DispatchRequest request(int slots, Set<Long> excludedTasks) {
        return new DispatchRequest(lanes, batch, slots, excludedTasks);
    }

    @Override
    public String toString() {
        return "settings for " + workers + " workers"; // The environment may hold secrets.
    }
}
