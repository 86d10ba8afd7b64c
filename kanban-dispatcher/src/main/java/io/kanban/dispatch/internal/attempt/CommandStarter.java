package io.kanban.dispatch.internal.attempt;

import io.kanban.Board;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.dispatch.internal.support.ProblemLog;
import io.kanban.internal.process.CannotStart;
import io.kanban.internal.process.Executables;
import io.kanban.internal.process.FieldFile;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.spi.Attempt;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.spi.MaintenanceInternals;
import io.kanban.internal.text.Argv;
import io.kanban.internal.workspace.Workspaces;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts attempts' commands, and owns the files and processes that they share. */
public final class CommandStarter {
    private static final Logger LOG = LoggerFactory.getLogger(CommandStarter.class);
    private static final String PAYLOAD_SUFFIX = ".payload";
    private static final String SCRIPT_SUFFIX = ".sh";

    private final BoardLocation boardLocation;
    private final MaintenanceInternals maintenance;
    private final WorkerEnvironment environment;
    private final KeeperPool keepers;
    private final AttemptWorkspaces workspaces;

    public CommandStarter(Board board, DispatcherSettings settings) {
        boardLocation = BoardInternals.of(board).boardLocation();
        maintenance = MaintenanceInternals.of(board);
        environment = new WorkerEnvironment(settings, boardLocation);
        keepers = new KeeperPool(environment.inherited(), boardLocation.runState());
        workspaces = new AttemptWorkspaces(new Workspaces(board), environment, this::prepare);
    }

    /**
     * Sets up what every attempt needs. While this fails the dispatcher claims nothing, so no task loses an attempt.
     */
    public synchronized void prepare() throws IOException {
        for (Path directory : List.of(boardLocation.runState(), boardLocation.logs())) {
            // Not mkdirs(), which would recreate a board that has been removed.
            directory.toFile().mkdir();
            // Only a write reveals a full disk.
            Path trial = directory.resolve(".trial");
            Files.write(trial, new byte[1]);
            Files.delete(trial);
        }
        maintenance.followMove(LOG::info);
        String password = boardLocation.password();
        if (password != null) {
            FieldFile.replace(boardLocation.passfile(), password + "\n", false);
        }
        keepers.giveBack(keepers.take());
    }

    /** Removes what earlier dispatchers left beside the run files. Call it only while there is no attempt. */
    public void tidy() throws IOException {
        boardLocation.runState().toFile().mkdir();
        try (Stream<Path> files = Files.list(boardLocation.runState())) {
            for (Path file : files.toList()) {
                String name = file.getFileName().toString();
                if (name.endsWith(PAYLOAD_SUFFIX)
                        || name.endsWith(ResultFile.SUFFIX)
                        || name.endsWith(SCRIPT_SUFFIX)
                        || (name.startsWith(KeeperPool.WITNESS_PREFIX) && !file.equals(keepers.witness()))) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    /** Removes the files of a run whose end the board has recorded. */
    public void forget(long runId) {
        payloadFile(runId).toFile().delete();
        ResultFile.delete(boardLocation, runId);
        scriptFile(runId).toFile().delete();
        RunFile.of(boardLocation.runState(), runId).path().toFile().delete();
    }

    public void dismissSpareKeepers() {
        keepers.trim();
    }

    public void close(boolean workersRemain) {
        keepers.close();
        if (!workersRemain) {
            boardLocation.passfile().toFile().delete();
        }
    }

    KeeperPool keepers() {
        return keepers;
    }

    AttemptWorkspaces workspaces() {
        return workspaces;
    }

    /** Writes the keeper's identity to the run file, which must happen before the keeper is given its job. */
    interface KeeperRecorder {
        void record(ProcessIdentity keeper) throws IOException;
    }

    /**
     * Returns the keeper that runs the command. Whether it really started shows in the run file.
     *
     * @throws IOException if no task could be started now
     */
    Keeper start(
            Attempt attempt,
            List<String> argv,
            Launch launch,
            AttemptLog log,
            KeeperRecorder recorder,
            AttemptControl control)
            throws CannotStart, IOException {
        try {
            return startOnce(attempt, argv, launch, log, recorder, control);
        } catch (IOException maybeTheHosts) {
            prepare();
        }
        try {
            return startOnce(attempt, argv, launch, log, recorder, control);
        } catch (FileAlreadyExistsException | AccessDeniedException thisTasksAlone) {
            // These concern this task's own files. Any other failure, such as a lack of descriptors, would hit every
            // task, so it is left to propagate as the host's fault.
            throw CannotStart.now(ProblemLog.describe(thisTasksAlone));
        }
    }

    private Keeper startOnce(
            Attempt attempt,
            List<String> argv,
            Launch launch,
            AttemptLog log,
            KeeperRecorder recorder,
            AttemptControl control)
            throws CannotStart, IOException {
        long runId = attempt.run().id();
        Path directory = launch.directory();
        Optional<String> payload = attempt.task().payload();
        Map<String, String> added = environment.of(attempt, directory, payload.isPresent() ? payloadFile(runId) : null);
        requirePassable(added);
        if (argv.isEmpty()) {
            throw CannotStart.now("the task has no command: its lane's was removed");
        }
        // A set-up may install the program, so one that follows a prefix is not looked for yet.
        List<String> command = new ArrayList<>(launch.prefix());
        command.addAll(withLongTextInFile(argv, runId));
        File program = find(command.get(0), attempt, environment.searchPath(added), directory);
        KeeperJob job = new KeeperJob(
                RunFile.of(boardLocation.runState(), runId).path().toString(),
                log.path(),
                directory.toString(),
                program.getPath(),
                added,
                command);
        log.makeDirectory();
        if (payload.isPresent()) {
            Files.writeString(payloadFile(runId), payload.get());
        }
        Keeper keeper = keepers.take();
        try {
            recorder.record(keeper.identity());
        } catch (IOException failed) {
            keepers.giveBack(keeper);
            throw failed;
        }
        try {
            keeper.run(job, control::wake);
        } catch (IOException keeperGone) {
            LOG.debug("the keeper of {} ended before its job", attempt, keeperGone);
        }
        return keeper;
    }

    /** A task may store a longer variable, since one that is claimed through the API starts no program. */
    private static void requirePassable(Map<String, String> variables) throws CannotStart {
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            if (Argv.isTooLong(variable.getKey() + "=" + variable.getValue())) {
                throw CannotStart.ever("the variable " + variable.getKey() + " takes 128 KiB or more with its name,"
                        + " and no program can be given that. Put the text in the task's payload");
            }
        }
    }

    /** Checks that the program exists. Once started, a missing program would look like one that exits with 127. */
    private static File find(String name, Attempt attempt, String searchPath, Path directory) throws CannotStart {
        File program = Executables.find(name, searchPath, directory.toFile())
                .orElseThrow(() -> CannotStart.ever("the program '" + name + "' was not found"
                        + whereSought(name, attempt, searchPath, directory)));
        if (!Executables.isRunnable(program)) {
            throw CannotStart.now(program + " is not an executable file");
        }
        return program;
    }

    private static String whereSought(String name, Attempt attempt, String searchPath, Path directory) {
        if (name.contains("/")) {
            return name.startsWith("/") ? "" : " from " + directory;
        }
        return attempt.task().env().containsKey("PATH")
                ? " on the task's PATH, " + searchPath
                : " on the dispatcher's PATH, " + searchPath + ". Give its full path, give the task your own PATH with"
                        + " --env PATH=\"$PATH\", or restart the dispatcher from a shell that finds it";
    }

    /** Shell text may be longer than the system allows an argument to be. The shell then reads it from a file. */
    private List<String> withLongTextInFile(List<String> argv, long runId) throws IOException {
        int text = Argv.shellTextIndex(argv);
        if (text < 0 || !Argv.isTooLong(argv.get(text))) {
            return argv;
        }
        Files.writeString(scriptFile(runId), argv.get(text));
        List<String> shorter = new ArrayList<>(argv);
        shorter.set(text, ". " + KeeperProgram.quote(scriptFile(runId).toString()));
        return shorter;
    }

    private Path scriptFile(long runId) {
        return boardLocation.runState().resolve(runId + SCRIPT_SUFFIX);
    }

    private Path payloadFile(long runId) {
        return boardLocation.runState().resolve(runId + PAYLOAD_SUFFIX);
    }
}
