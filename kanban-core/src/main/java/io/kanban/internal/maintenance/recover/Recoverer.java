package io.kanban.internal.maintenance.recover;

import io.kanban.BoardDamagedException;
import io.kanban.BoardUnusableException;
import io.kanban.InvalidInputException;
import io.kanban.Recovery;
import io.kanban.internal.files.FileSync;
import io.kanban.internal.files.FileTrees;
import io.kanban.internal.files.OwnerOnly;
import io.kanban.internal.maintenance.doctor.IntegrityChecks;
import io.kanban.internal.maintenance.pages.PageFile;
import io.kanban.internal.maintenance.pages.SalvagedSchema;
import io.kanban.internal.maintenance.pages.TableReader;
import io.kanban.internal.maintenance.support.AttachmentFiles;
import io.kanban.internal.maintenance.support.DatabaseFileCopy;
import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.maintenance.support.PragmaDao;
import io.kanban.internal.maintenance.support.SideDatabase;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.backend.Stores;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.Quarantine;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Builds a new board, in the same format, from whatever can be read of a damaged one. It works on a copy of the files,
 * so the damaged board is never opened or changed.
 */
public final class Recoverer {
    private final BoardFiles source;
    private final OpenSettings settings;
    private final long now;
    private final List<String> losses = new ArrayList<>();
    private final List<String> remarks = new ArrayList<>();

    private record Recovered(Path directory, boolean complete, List<Recovery.Table> tables, List<String> notes)
            implements Recovery {}

    public Recoverer(BoardFiles source, OpenSettings settings, long now) {
        this.source = source;
        this.settings = settings;
        this.now = now;
    }

    public Recovery recover(Path to) {
        source.requireBoard();
        try {
            requireFresh(to);
            boolean existed = Files.exists(to);
            Path scratch = Files.createDirectory(
                    FileOperations.createPrivateDirectories(to).resolve(".recovering"));
            try {
                BoardFiles draft = new BoardFiles(scratch.resolve("new"));
                List<Recovery.Table> tables = build(bestCopy(scratch), draft);
                publish(draft, new BoardFiles(to));
                boolean complete = losses.isEmpty()
                        && tables.stream().allMatch(table -> table.lost().equals(OptionalLong.of(0)));
                return new Recovered(
                        to,
                        complete,
                        tables,
                        Stream.concat(losses.stream(), remarks.stream()).toList());
            } finally {
                FileTrees.delete(scratch);
                if (!existed && FileOperations.list(to).isEmpty()) {
                    Files.delete(to);
                }
            }
        } catch (IOException failed) {
            throw FileOperations.explain("recover to " + to, failed);
        } catch (SideDatabase.Failure failed) {
            throw failed.explain("recover to " + to);
        }
    }

    private void requireFresh(Path to) throws IOException {
        Path existing = to;
        while (!Files.exists(existing) && existing.getParent() != null) {
            existing = existing.getParent();
        }
        if (existing.toRealPath().startsWith(source.directory().toRealPath())) {
            throw Checks.invalid(
                    to + " is inside the board, which recover never changes; choose a directory outside it");
        }
        if (!Files.isDirectory(existing)
                || (existing.equals(to) && !FileOperations.list(to).isEmpty())) {
            throw new InvalidInputException(
                    "file_exists", existing + " exists, and is not an empty directory", "Choose a new directory.");
        }
    }

    /**
     * Copies the board's files. If they were deleted or replaced while a process had them open, that process saved what it
     * still had as evidence, and the evidence is used when it holds more.
     */
    private Path bestCopy(Path scratch) throws IOException {
        Path present = DatabaseFileCopy.of(source, scratch.resolve("present"));
        Optional<Path> evidence = Quarantine.evidence(source);
        if (evidence.isEmpty()) {
            return present;
        }
        Path kept = DatabaseFileCopy.of(new BoardFiles(evidence.get()), scratch.resolve("evidence"));
        HighestIds inPlace = new HighestIds().readDatabase(present);
        HighestIds inEvidence = new HighestIds().readDatabase(kept);
        if (inEvidence.of("events") > inPlace.of("events")
                || (!inEvidence.boardId.isEmpty() && !inEvidence.boardId.equals(inPlace.boardId))) {
            remarks.add("the rows come from the evidence in " + evidence.get()
                    + ", which holds more than the board's own files");
            return kept;
        }
        return present;
    }

    private List<Recovery.Table> build(Path copy, BoardFiles draft) throws IOException {
        try (PageFile pages = new PageFile(copy)) {
            // A huge number there is damage, not a later release.
            if (pages.format() > Store.FORMAT && pages.format() < 10_000) {
                throw new BoardUnusableException(
                        "format_too_new",
                        "the board at " + source.directory() + " has format " + pages.format()
                                + ", which this release does not know",
                        "Upgrade kanban.");
            }
            losses.addAll(pages.losses());
            TableReader reader = new TableReader(pages);
            SalvagedSchema schema = new SalvagedSchema(pages, reader);
            losses.addAll(schema.leftOut());
            // An upgrade would lock out the programs of an earlier release that used the damaged board.
            OpenSettings fresh = settings.forDirectory(draft.directory()).inFormat(schema.format());
            Stores.open(pages.usesRollbackJournal() ? fresh.preferring("delete") : fresh)
                    .close();
            try (SideDatabase database = SideDatabase.open(draft.database())) {
                List<Recovery.Table> tables = database.write(handle -> fill(reader, schema, handle, draft));
                Optional<String> problem = database.call(IntegrityChecks::problem);
                if (problem.isPresent()) {
                    throw unrecoverable("what was salvaged fails the full check: " + problem.get());
                }
                if (database.call(handle -> handle.attach(PragmaDao.class).checkpointIsBlocked())) {
                    throw new IOException("the new board could not be written out");
                }
                return tables;
            }
        }
    }

    private List<Recovery.Table> fill(TableReader reader, SalvagedSchema schema, Handle handle, BoardFiles draft) {
        HighestIds used = new HighestIds();
        AddedColumns.create(handle, schema);
        RowSalvager salvager = new RowSalvager(reader, schema, handle, used);
        salvager.copyAll();
        Map<String, RowSalvager.Tally> tallies = salvager.tallies;
        if (tallies.values().stream().allMatch(tally -> tally.kept() == 0)) {
            throw unrecoverable("no row of it can be read");
        }
        compareWithFolders(used);
        used.applyTo(handle, "recovered", SalvageRepair.ACTOR, now);
        SalvageRepair repair = new SalvageRepair(handle, schema.format(), now);
        long standIns = repair.standInForLostTasks();
        repair.repair(salvager.garbledTasks, salvager.garbledLanes);
        List<AttachmentFiles.Entry> lostFiles =
                AttachmentFiles.unpack(handle, draft.boardLocation(), source.boardLocation());

        // Every task has an event, so a whole history shows how many tasks are lost.
        boolean wholeHistory =
                Objects.requireNonNull(tallies.get("events")).lost().equals(OptionalLong.of(0));
        tallies.computeIfPresent(
                "tasks",
                (name, tally) -> new RowSalvager.Tally(
                        name,
                        tally.kept(),
                        wholeHistory || tally.lost().isPresent()
                                ? OptionalLong.of(
                                        Math.max(standIns, tally.lost().orElse(0)))
                                : OptionalLong.empty()));
        tallies.computeIfPresent(
                "attachments",
                (name, tally) -> new RowSalvager.Tally(
                        name,
                        tally.kept() - lostFiles.size(),
                        tally.lost().stream()
                                .map(rows -> rows + lostFiles.size())
                                .findFirst()));
        lostFiles.forEach(entry -> losses.add("attachment " + entry + ": its file is missing or changed"));
        losses.addAll(salvager.losses);
        losses.addAll(repair.losses);
        remarks.addAll(repair.repairs);
        return List.copyOf(tallies.values());
    }

    /** A database that has lost its newest commits looks whole. Only logs and run files with higher ids reveal the loss. */
    private void compareWithFolders(HighestIds used) {
        long task = used.task();
        long run = used.of("runs");
        try {
            used.readFolders(source.boardLocation());
        } catch (IOException failed) {
            throw FileOperations.explain("read " + source.directory(), failed);
        }
        if (used.task() > task || used.of("runs") > run) {
            losses.add("the logs show work that is newer than anything in the database");
        }
    }

    /** The database goes last, so that the directory is a board only once all of it is there. */
    private void publish(BoardFiles draft, BoardFiles board) throws IOException {
        Files.move(draft.boardLocation().attachments(), board.boardLocation().attachments());
        try {
            FileOperations.copyTree(
                    source.boardLocation().logs(), board.boardLocation().logs());
        } catch (IOException failed) {
            remarks.add(FileOperations.explain("copy every log", failed).getMessage());
        }
        Files.setPosixFilePermissions(board.directory(), OwnerOnly.DIRECTORY.value());
        FileSync.sync(draft.database());
        Files.move(draft.database(), board.database());
        board.hideFromGit();
        board.complete();
        FileSync.sync(board.directory().resolve(".."));
    }

    private BoardDamagedException unrecoverable(String why) {
        return new BoardDamagedException(
                "unrecoverable",
                "cannot recover the board at " + source.directory() + ": " + why,
                "Restore a backup with `" + source.command("restore FILE") + "`; look in "
                        + source.boardLocation().backups() + ".");
    }
}
