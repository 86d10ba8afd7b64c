package io.kanban.cli.command.dispatch;

import io.kanban.BoardUnusableException;
import io.kanban.KanbanException;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.LauncherInfo;
import io.kanban.dispatch.internal.DispatcherLoop;
import io.kanban.format.ExitCode;
import io.kanban.internal.files.OwnerOnly;
import io.kanban.internal.process.DispatcherStatus;
import io.kanban.internal.process.Executables;
import io.kanban.internal.process.LockStatus;
import io.kanban.internal.process.ProcessTree;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Starts {@code kanban dispatch} in a session of its own, and stays until it is known to have started. */
final class DetachedStart {
    private static final int MOST_ERROR_BYTES = 8 << 10;
    private static final Duration ANNOUNCING = Duration.ofSeconds(3);

    private DetachedStart() {}

    static int start(CommandContext call, List<String> options, boolean standby)
            throws IOException, InterruptedException {
        Path launcher = LauncherInfo.script()
                .orElseThrow(() -> new BoardUnusableException(
                        "no_launcher", "--detach needs the kanban launcher, which did not start this process", null));
        LockFile lock = LockFile.of(call.boardToWrite());
        LockStatus before = lock.usableStatus();
        if (before.isHeld() && !standby) {
            throw before.refusal();
        }
        List<String> argv = new ArrayList<>(Executables.IN_NEW_SESSION);
        argv.addAll(List.of(launcher.toString(), "dispatch"));
        argv.addAll(options);
        File log = DispatcherLoop.detachedLog(lock.stateDirectory()).toFile();
        try {
            Files.createFile(log.toPath(), OwnerOnly.FILE);
        } catch (FileAlreadyExistsException appendedTo) {
            // It keeps the mode that it has.
        }
        long logStart = log.length();
        ProcessBuilder command = new ProcessBuilder(argv)
                .directory(call.invocation().directory().toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log))
                .redirectErrorStream(true);
        command.environment().clear();
        command.environment().putAll(call.invocation().environment());
        // If a worker ran this command, the dispatcher would inherit its mark and be killed when that attempt ends.
        command.environment().remove(ProcessTree.MARK_VARIABLE);
        // Not an argument: the location may hold a password.
        command.environment().put("KANBAN_BOARD", call.choice().location());
        Process child = command.start();
        LockFile.poll(null, () -> {
            LockStatus now = lock.status();
            boolean holds = now.pid().equals(OptionalLong.of(child.pid()));
            boolean started =
                    holds ? DispatcherStatus.read(lock.stateDirectory(), now).isPresent() : standby && now.isHeld();
            return started || !child.isAlive() ? Optional.of(true) : Optional.empty();
        });
        awaitAnnouncement(call, lock, child);
        if (!child.isAlive() && child.exitValue() > ExitCode.NOT_ALL_WELL) {
            call.notice("the dispatcher ended at once:\n" + since(log, logStart));
            return child.exitValue();
        }
        if (call.json()) {
            call.out()
                    .json(out -> out.writeStartObject()
                            .writeNumberProperty("pid", child.pid())
                            .writeStringProperty("log", log.getPath())
                            .writeEndObject());
        } else {
            call.out().line(Long.toString(child.pid()));
            if (call.err().isTerminal()) {
                call.notice("the dispatcher logs to " + log + "; end it with `kanban stop`");
            }
        }
        return ExitCode.OK;
    }

    /**
     * Waits until the dispatcher is listed on the board, so that the next command sees it. A busy or damaged board is
     * no error here: the dispatcher waits for that by itself.
     */
    private static void awaitAnnouncement(CommandContext call, LockFile lock, Process child)
            throws IOException, InterruptedException {
        try {
            LockFile.poll(ANNOUNCING, () -> {
                boolean awaited = lock.status().pid().equals(OptionalLong.of(child.pid()))
                        && call.board().stats().dispatchers().stream().noneMatch(one -> one.pid() == child.pid());
                return awaited ? Optional.empty() : Optional.of(true);
            });
        } catch (KanbanException unreadable) {
            call.notice("the dispatcher has started, but " + unreadable.getMessage());
        }
    }

    private static String since(File log, long start) throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(log, "r")) {
            byte[] bytes = new byte[MOST_ERROR_BYTES];
            in.seek(start);
            return new String(bytes, 0, Math.max(0, in.read(bytes)), StandardCharsets.UTF_8).strip();
        }
    }
}
