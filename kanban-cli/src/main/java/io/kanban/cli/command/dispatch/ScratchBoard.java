package io.kanban.cli.command.dispatch;

import io.kanban.BoardUnusableException;
import io.kanban.Run;
import io.kanban.cli.framework.CommandContext;
import io.kanban.dispatch.internal.support.DispatcherSettings;
import io.kanban.internal.files.FileErrors;
import io.kanban.internal.process.ChildProcesses;
import io.kanban.internal.process.Executables;
import io.kanban.internal.process.LiveFiles;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.BoardLocation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A board in a temporary folder, which becomes a command's board and lasts only as long as the command. A small shell
 * removes the folder when its stdin closes, so the folder goes even if this process is killed.
 */
final class ScratchBoard implements AutoCloseable {
    private static final String REMOVER = "trap '' HUP INT TERM; read -r line; rm -rf -- \"$1\"";

    private final CommandContext call;
    private final Path folder;
    private final Process remover;

    private ScratchBoard(CommandContext call, Path folder) throws IOException {
        this.call = call;
        this.folder = folder;
        List<String> argv = new ArrayList<>(Executables.IN_NEW_SESSION);
        argv.addAll(List.of("/bin/sh", "-c", REMOVER, "kanban-map", folder.toString()));
        this.remover = ChildProcesses.start(new ProcessBuilder(argv)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD));
    }

    static ScratchBoard open(CommandContext call) throws IOException {
        Path folder = newFolder(call);
        ScratchBoard scratch;
        try {
            scratch = new ScratchBoard(call, folder);
        } catch (IOException cannotStart) {
            Files.delete(folder);
            throw cannotStart;
        }
        try {
            call.useOwnBoard(folder.resolve("board"));
            return scratch;
        } catch (RuntimeException cannotCreate) {
            scratch.close();
            throw cannotCreate;
        }
    }

    private static Path newFolder(CommandContext call) {
        String named = call.invocation().variable("TMPDIR");
        Path parent = named == null ? Path.of("/tmp") : call.path("TMPDIR", named);
        try {
            return Files.createTempDirectory(parent, "kanban-map-");
        } catch (IOException failed) {
            throw new BoardUnusableException(
                    "io_error",
                    "cannot make a temporary folder in " + parent + ": " + FileErrors.reason(failed),
                    "Set TMPDIR, or add --batch to use the usual board.",
                    failed);
        }
    }

    InputStream stdout(Run run) throws IOException {
        return open(stdoutOf(logOf(run.taskId(), run.number())));
    }

    /** On this board a run's log has only its standard error. */
    InputStream stderr(Run run) throws IOException {
        return open(logOf(run.taskId(), run.number()));
    }

    /** Frees the space of what the task has written, in this run and those before it. */
    void removeOutput(Run last) throws IOException {
        for (int number = 1; number <= last.number(); number++) {
            Path log = logOf(last.taskId(), number);
            Files.deleteIfExists(log);
            Files.deleteIfExists(stdoutOf(log));
        }
    }

    /** Most of these files are empty, and asking costs much less than opening one. */
    private InputStream open(Path file) throws IOException {
        return file.toFile().length() == 0
                ? InputStream.nullInputStream()
                : Files.newInputStream(LiveFiles.requireOther(location().stateDirectory(), file));
    }

    private static Path stdoutOf(Path log) {
        return Path.of(log + DispatcherSettings.STDOUT_SUFFIX);
    }

    private Path logOf(long taskId, int runNumber) {
        return DispatcherSettings.scratchLogFile(location(), taskId, runNumber);
    }

    private BoardLocation location() {
        return BoardInternals.of(call.board()).boardLocation();
    }

    @Override
    public void close() throws IOException {
        try {
            call.releaseBoard();
        } finally {
            remover.getOutputStream().close();
            if (remover.onExit().join().exitValue() != 0) {
                call.notice("could not remove all of " + folder);
            }
        }
    }
}
