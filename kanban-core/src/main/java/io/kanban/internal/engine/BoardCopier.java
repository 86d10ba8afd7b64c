package io.kanban.internal.engine;

import io.kanban.BoardCopy;
import io.kanban.BoardUnusableException;
import io.kanban.ConflictException;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.tasks.AttachmentWriter;
import io.kanban.internal.maintenance.copy.TableCopy;
import io.kanban.internal.maintenance.support.AttachmentFiles;
import io.kanban.internal.model.Arrival;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.dao.ArrivalDao;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies one snapshot of a board into an empty one, in one transaction that commits only if the copy verifies. */
final class BoardCopier {
    private final Engine from;
    private final Engine to;
    private TableCopy.@Nullable Outcome copied;

    BoardCopier(Engine from, Engine to) {
        this.from = from;
        this.to = to;
    }

    BoardCopy run() {
        BoardLocation source = from.store().boardLocation();
        BoardLocation target = to.store().boardLocation();
        if (source.location().equals(target.location())) {
            throw Checks.invalid("the source and the target are the same board");
        }
        TableCopy.Outcome outcome = from.read(this::copyOnce);
        Map<String, Long> counts = outcome.rows();
        long events = from.read(context -> TableCopy.eventCount(context.transaction));
        String[] workspaces = source.workspaces().toFile().list((folder, name) -> Checks.isId(name));
        return new View(
                counts.getOrDefault("tasks", 0L),
                counts.getOrDefault("runs", 0L),
                counts.getOrDefault("events", 0L),
                counts.getOrDefault("comments", 0L),
                counts.getOrDefault("attachments", 0L),
                copyLogs(source.logs(), target.logs()),
                workspaces == null ? 0 : workspaces.length,
                events != counts.getOrDefault("events", 0L),
                outcome.leftOut());
    }

    /** The source's read is run again if its connection is lost, which may be after the target has committed. */
    private TableCopy.Outcome copyOnce(ReadContext source) {
        if (copied == null) {
            requireNoWorkers(source);
            requireNoArrivals(source);
            try {
                copied = to.write(target -> copy(source, target));
            } catch (SourceFailed failed) {
                throw failed.reason;
            }
        }
        return copied;
    }

    /** Running workers would report to the source, and the target would then run their tasks again. */
    private static void requireNoWorkers(ReadContext source) {
        for (RunRow run : source.runs.holding()) {
            if (run.dispatched && !(source.boardLocation().spansHosts() && run.leaseExpiresAt <= source.now)) {
                throw new ConflictException(
                        "workers_running",
                        "a dispatcher on " + run.host + " has started task " + run.taskId + ", and not yet seen it end",
                        "Run `kanban stop --drain` there. If its dispatcher has gone, start one first.");
            }
        }
    }

    /** They were committed an instant before the snapshot, and their tasks would never start on the target. */
    private static void requireNoArrivals(ReadContext source) {
        if (hasArrivals(source)) {
            throw new ConflictException(
                    "source_in_use", "a program is adding work to the source", "Stop it, then copy again.");
        }
    }

    private static boolean hasArrivals(ReadContext board) {
        return board.boardLocation().spansHosts()
                && board.transaction.format() >= Arrival.FORMAT
                && board.transaction.dao(ArrivalDao.class).any();
    }

    private static TableCopy.Outcome copy(ReadContext source, WriteContext target) {
        TableCopy.Source reader = new TableCopy.Source() {
            @Override
            public <T> T read(Function<Transaction, T> query) {
                return ofSource(() -> query.apply(source.transaction));
            }
        };
        TableCopy tables = new TableCopy(reader, source.boardLocation(), target.transaction, target.boardLocation());
        if (!tables.claimEmptyTarget() || hasArrivals(target)) {
            throw new ConflictException(
                    "board_not_empty",
                    "the board at " + target.boardLocation().location() + " has tasks, lanes or a history of its own",
                    "Copy into a new directory or schema. To merge boards, use export and import.");
        }
        target.requireFormat(source.transaction.format(), "the copy of a board in that format");
        TableCopy.Outcome outcome = tables.copyAll();
        for (AttachmentFiles.Entry attachment : reader.read(TableCopy::attachments)) {
            byte[] content = ofSource(() -> AttachmentWriter.content(source, attachment.taskId(), attachment.name()));
            AttachmentWriter writer =
                    new AttachmentWriter(target.boardLocation(), attachment.taskId(), attachment.name(), content);
            writer.writeFile();
            writer.storeContent(target);
            AttachmentWriter.content(target, attachment.taskId(), attachment.name()); // Checks the digest.
        }
        return outcome;
    }

    private static <T> T ofSource(Supplier<T> query) {
        try {
            return query.get();
        } catch (RuntimeException failed) {
            throw new SourceFailed(failed);
        }
    }

    private static long copyLogs(Path from, Path to) {
        if (!Files.isDirectory(from)) {
            return 0;
        }
        try (Stream<Path> files = Files.find(from, 2, (path, attributes) -> attributes.isRegularFile())) {
            long count = 0;
            for (Iterator<Path> each = files.iterator(); each.hasNext(); count++) {
                Path log = each.next();
                Path copy = to.resolve(from.relativize(log));
                Files.createDirectories(Objects.requireNonNull(copy.getParent()));
                Files.copy(log, copy, StandardCopyOption.REPLACE_EXISTING);
            }
            return count;
        } catch (IOException | UncheckedIOException failed) {
            throw new BoardUnusableException(
                    "logs_not_copied",
                    "the board was copied and verified, but not all of its logs: " + failed,
                    "Copy " + from + " to " + to + " by hand.",
                    failed);
        }
    }

    /** Carries the source's error through the target's store, which would take a cause for an error of its own. */
    private static final class SourceFailed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final RuntimeException reason;

        SourceFailed(RuntimeException reason) {
            this.reason = reason;
        }
    }

    private record View(
            long tasks,
            long runs,
            long events,
            long comments,
            long attachments,
            long logs,
            long workspacesLeft,
            boolean sourceChanged,
            List<String> leftOut)
            implements BoardCopy {}
}
