package io.kanban.dispatch.internal.attempt;

import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.internal.process.Executables;
import io.kanban.internal.process.ProcessTree;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.workspace.GitVariables;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The variables of workers: what all inherit from their keeper, and what each attempt adds. */
final class WorkerEnvironment {
    /** Not passed on. The dispatcher has these if it was itself started by a task, and they describe that task. */
    private static final Set<String> OF_ONE_ATTEMPT = Set.of(
            "KANBAN_TASK",
            "KANBAN_TOKEN",
            "KANBAN_ATTEMPT",
            "KANBAN_WORKSPACE",
            "KANBAN_PAYLOAD_FILE",
            "KANBAN_RESULT_FILE",
            "KANBAN_BATCH",
            "KANBAN_KEY",
            "KANBAN_STEP_KEY",
            "KANBAN_PASSFILE",
            ProcessTree.MARK_VARIABLE);

    /** Not passed on. A service manager such as systemd means these for the dispatcher's own process. */
    private static final Set<String> OF_THE_SERVICE =
            Set.of("NOTIFY_SOCKET", "LISTEN_FDS", "LISTEN_FDNAMES", "LISTEN_PID", "WATCHDOG_PID", "WATCHDOG_USEC");

    /** A shell would act on these, reset them or refuse them. */
    private static final Set<String> SPECIAL_TO_SHELLS = Set.of(
            "IFS",
            "OPTIND",
            "PPID",
            "UID",
            "EUID",
            "GROUPS",
            "RANDOM",
            "SECONDS",
            "LINENO",
            "SHELLOPTS",
            "BASHOPTS",
            "TMOUT",
            "PS1",
            "PS2",
            "PS4");

    private static final Pattern SHELL_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    private final Map<String, String> inherited = new HashMap<>();
    private final Map<String, String> pastTheShell = new HashMap<>();
    private final @Nullable Path launcherDirectory;
    private final BoardLocation boardLocation;
    private final boolean scratchBoard;

    WorkerEnvironment(DispatcherSettings settings, BoardLocation boardLocation) {
        this.boardLocation = boardLocation;
        launcherDirectory = settings.launcherDirectory();
        settings.environment()
                .forEach((name, value) -> (survivesShell(name) ? inherited : pastTheShell).put(name, value));
        inherited.keySet().removeAll(OF_THE_SERVICE);
        scratchBoard = settings.scratchBoard();
        if (scratchBoard) {
            inherited.remove(ProcessTree.MARK_VARIABLE);
            inherited.put("KANBAN_STDOUT_SUFFIX", DispatcherSettings.STDOUT_SUFFIX);
            inherited.putIfAbsent("PATH", Executables.DEFAULT_PATH);
            return;
        }
        inherited.keySet().removeAll(OF_ONE_ATTEMPT);
        GitVariables.removeFrom(inherited);
        inherited.put("PATH", withLauncher(inherited.getOrDefault("PATH", Executables.DEFAULT_PATH)));
        inherited.put("KANBAN_BOARD", boardLocation.location());
        if (boardLocation.spansHosts()) {
            inherited.remove("PGPASSWORD");
            inherited.put("KANBAN_STATE_DIR", boardLocation.stateDirectory().toString());
        }
        if (boardLocation.password() != null) {
            inherited.put("KANBAN_PASSFILE", boardLocation.passfile().toString());
        }
    }

    /** The value that marks an attempt's processes. */
    static String mark(Attempt attempt) {
        return ProcessTree.markOf(attempt.token());
    }

    Map<String, String> inherited() {
        return inherited;
    }

    /** What an attempt adds to {@link #inherited}. */
    Map<String, String> of(Attempt attempt, Path directory, @Nullable Path payloadFile) {
        Map<String, String> added = new HashMap<>(pastTheShell);
        added.putAll(attempt.task().env());
        added.put(ProcessTree.MARK_VARIABLE, mark(attempt));
        if (payloadFile != null) {
            added.put("KANBAN_PAYLOAD_FILE", payloadFile.toString());
        }
        if (scratchBoard) {
            return added;
        }
        added.computeIfPresent("PATH", (name, path) -> withLauncher(path));
        added.put("KANBAN_TASK", Long.toString(attempt.task().id()));
        if (!attempt.isMerge()) {
            // A merge's check must not be able to complete the task, which is done only once the target has moved.
            added.put("KANBAN_TOKEN", attempt.token());
        }
        // They are set even when empty, so that a script under `set -u` can read them.
        added.put("KANBAN_BATCH", attempt.task().batch().orElse(""));
        added.put("KANBAN_KEY", attempt.task().key().orElse(""));
        added.put(
                "KANBAN_RESULT_FILE",
                ResultFile.path(boardLocation, attempt.run().id()).toString());
        added.put("KANBAN_ATTEMPT", Integer.toString(attempt.run().number()));
        added.put("KANBAN_WORKSPACE", directory.toString());
        return added;
    }

    String searchPath(Map<String, String> added) {
        return added.getOrDefault("PATH", inherited.getOrDefault("PATH", ""));
    }

    /** Whether a shell passes the variable on unchanged. Every keeper begins as one. */
    static boolean survivesShell(String name) {
        return name.startsWith("KANBAN_")
                ? name.chars().allMatch(c -> c == '_' || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9'))
                : !name.startsWith("kanban_")
                        && !SPECIAL_TO_SHELLS.contains(name)
                        && SHELL_NAME.matcher(name).matches();
    }

    private String withLauncher(String path) {
        return launcherDirectory == null || (path + ":").startsWith(launcherDirectory + ":")
                ? path
                : launcherDirectory + ":" + path;
    }
}
