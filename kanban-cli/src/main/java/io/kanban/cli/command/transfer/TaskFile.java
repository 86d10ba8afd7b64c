package io.kanban.cli.command.transfer;

import io.kanban.Board;
import io.kanban.ErrorCodes;
import io.kanban.KanbanException;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Invocation;
import io.kanban.cli.framework.Launcher;
import io.kanban.format.field.InputErrors;
import io.kanban.format.file.FileFormat;
import io.kanban.format.file.ImportOptions;
import io.kanban.format.file.TaskSource;
import io.kanban.format.file.TextSource;
import io.kanban.format.hermes.HermesSource;
import io.kanban.format.time.Zone;
import io.kanban.internal.process.TemporaryFolders;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.spi.TaskImporter;
import io.kanban.internal.text.Checks;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file of tasks to import. It is copied and checked first, so that the write lock is held only for the import itself.
 */
public final class TaskFile implements AutoCloseable {
    private static final byte[] SQLITE = "SQLite format 3\0".getBytes(StandardCharsets.US_ASCII);
    private static final Pattern MATRIX = Pattern.compile("matrix[\"']?\\s*:");

    private final CommandContext call;
    private final TaskSource source;
    private long size;

    private TaskFile(CommandContext call, TaskSource source) {
        this.call = call;
        this.source = source;
    }

    /**
     * Reads and checks a file of any format, and prints its notices. It opens the board only to look for a card
     * that a backlog depends on and does not hold.
     *
     * @param given the FILE argument; {@code -} is stdin
     * @param batch replaces the rows' own
     */
    public static TaskFile read(CommandContext call, String given, @Nullable String batch) throws IOException {
        return read(call, given, batch, null, null, Map.of());
    }

    /** The same, with {@code variables} set on every task. A null format or encoding is told from the file. */
    public static TaskFile read(
            CommandContext call,
            String given,
            @Nullable String batch,
            @Nullable FileFormat format,
            @Nullable Charset encoding,
            Map<String, String> variables)
            throws IOException {
        return read(call, given, options(call, batch, format, encoding).withVariables(variables));
    }

    static ImportOptions options(
            CommandContext call, @Nullable String batch, @Nullable FileFormat format, @Nullable Charset encoding) {
        Invocation invocation = call.invocation();
        return new ImportOptions(
                        format,
                        encoding,
                        batch == null ? null : Checks.name("--batch", batch),
                        invocation.directory(),
                        scratch(call),
                        Zone.of(invocation.environment()))
                .withBoard(() -> existingBoard(call));
    }

    /** The board may be one that the import is yet to make. */
    private static Optional<Board> existingBoard(CommandContext call) {
        try {
            return Optional.of(call.board());
        } catch (KanbanException unopened) {
            if (!unopened.code().equals(ErrorCodes.NO_BOARD)) {
                throw unopened;
            }
            return Optional.empty();
        }
    }

    static TaskFile read(CommandContext call, String given, ImportOptions options) throws IOException {
        try (InputStream input = call.files().open("FILE", given)) {
            TaskFile file = new TaskFile(call, source(call, given, input, options));
            try {
                file.check();
                return file;
            } catch (IOException | RuntimeException e) {
                file.close();
                throw e;
            }
        }
    }

    /** In a read-only container, the board's directory may be the only one that can be written. */
    public static Path scratch(CommandContext call) {
        String named = call.invocation().variable("TMPDIR");
        Path usual = Path.of("/tmp");
        if (named != null) {
            return call.path("TMPDIR", named);
        }
        return TemporaryFolders.isUsable(usual.toFile())
                ? usual
                : call.choice().directory().filter(Files::isDirectory).orElse(usual);
    }

    private static TaskSource source(CommandContext call, String given, InputStream input, ImportOptions options)
            throws IOException {
        if (call.launcher().isPresent()) {
            return sentSource(call, given, input.readAllBytes(), options);
        }
        Path path = call.path("FILE", given);
        boolean named = !given.equals("-");
        if (named && Files.isDirectory(path)) {
            throw InputErrors.invalid(given + " is a directory", null);
        }
        if (options.format() == FileFormat.HERMES && !(named && Files.isRegularFile(path))) {
            throw InputErrors.invalid(
                    "a Hermes board must be named as a file", "Its newest rows may be in the -wal file beside it.");
        }
        boolean hermes = options.format() == null
                ? named && Files.isRegularFile(path) && isDatabase(path)
                : options.format() == FileFormat.HERMES;
        return hermes
                ? new HermesSource(path, options, call.files()::isLiveFile)
                : new TextSource(input, given, options);
    }

    /** What a launcher has read. A dispatcher opens no database of the caller's, and expands no matrix. */
    private static TaskSource sentSource(CommandContext call, String given, byte[] content, ImportOptions options) {
        String text = new String(content, StandardCharsets.ISO_8859_1);
        if (options.format() == FileFormat.HERMES
                || text.indexOf(0) >= 0
                || MATRIX.matcher(text).find()
                || !TemporaryFolders.isUsable(options.scratch().toFile())) {
            call.requireOwnProcess();
        }
        return new TextSource(new ByteArrayInputStream(content), given, options);
    }

    private static boolean isDatabase(Path path) throws IOException {
        try (InputStream head = Files.newInputStream(path)) {
            return Arrays.equals(SQLITE, head.readNBytes(SQLITE.length));
        }
    }

    /** How many rows it has. */
    public long size() {
        return size;
    }

    /** Imports every row or none, and says so if a row's key names a task that is defined otherwise. */
    public TaskImporter.Summary importInto(Board board, boolean dryRun) {
        BoardInternals internals = BoardInternals.of(board);
        Instant now = internals.now();
        TaskImporter.Summary summary;
        try (ImportProgress progress = ImportProgress.show(call, "importing", size)) {
            summary = internals.importing().importRows(source.rows(now, progress::advance), dryRun);
        }
        if (summary.differing() > 0) {
            call.notice("left " + InputErrors.count(summary.differing(), "task")
                    + " unchanged, though the file has another definition under the same key");
        }
        return summary;
    }

    /** The rows, each changed in this way. They can be gone through several times, until the file is closed. */
    public Iterable<ImportRow> rows(Instant now, UnaryOperator<ImportRow> change) {
        return ImportRow.map(source.rows(now, () -> {}), change);
    }

    /** Whether the tasks are more than a copy of the file's rows. */
    boolean isRewritten() {
        return source.isRewritten();
    }

    private void check() throws IOException {
        TaskSource.Findings findings;
        try (ImportProgress progress = ImportProgress.show(call, "checking", 0)) {
            findings = source.check(progress::advance);
        }
        size = findings.rows();
        if (size > Launcher.MOST_TASKS) {
            call.requireOwnProcess();
        }
        findings.notices().forEach(call::notice);
    }

    /** Frees the copy. The import has happened or not by now, and a failure here must not say otherwise. */
    @Override
    public void close() {
        try {
            source.close();
        } catch (IOException e) {
            call.notice("closing the copy of the input failed: " + e.getMessage());
        }
    }
}
