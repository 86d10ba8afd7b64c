package io.kanban.internal.maintenance.doctor;

import io.kanban.BoardDamagedException;
import io.kanban.BoardUnusableException;
import io.kanban.Diagnosis;
import io.kanban.KanbanException;
import io.kanban.internal.maintenance.support.AttachmentFiles;
import io.kanban.internal.maintenance.support.LastBackup;
import io.kanban.internal.maintenance.support.LiveDatabase;
import io.kanban.internal.maintenance.support.PragmaDao;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.schema.Table;
import io.kanban.internal.store.schema.Tables;
import io.kanban.internal.store.sqlite.OpenFiles;
import io.kanban.internal.store.sqlite.SqliteSchema;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.Quarantine;
import io.kanban.internal.store.sqlite.files.WalSupport;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a file board, even one that cannot be opened. If SQLite or the header check finds damage, this puts the board
 * in quarantine, which stops all writes to it.
 */
public final class FileDoctor {
    private static final List<String> PRAGMAS = List.of(
            "synchronous",
            "secure_delete",
            "cell_size_check",
            "foreign_keys",
            "wal_autocheckpoint",
            "busy_timeout",
            "journal_size_limit");

    private final BoardFiles files;
    private final Duration patience;

    public FileDoctor(BoardFiles files, Duration patience) {
        this.files = files;
        this.patience = patience;
    }

    public Diagnosis examine(boolean quick, long now) {
        DiagnosisBuilder findings = new DiagnosisBuilder();
        try {
            files.requireBoard();
        } catch (BoardUnusableException hidden) {
            findings.failed("access", hidden);
            return findings;
        }
        EnvironmentChecks environment = new EnvironmentChecks(files, findings);
        boolean readable = environment.checkAccess();
        environment.check(now);
        if (readable) {
            withConnection(findings, "database", live -> {
                if (settings(findings, live) && !quick) {
                    contents(findings, live);
                }
            });
        }
        Quarantine.reason(files)
                .ifPresentOrElse(
                        reason -> findings.add(
                                "quarantine", DiagnosisBuilder.DAMAGED, "writes are stopped: " + reason, remedy()),
                        () -> findings.ok("quarantine", "none"));
        findings.skipRest(
                Stream.concat(
                                Stream.of(
                                        "integrity",
                                        "foreign_keys",
                                        "attachments",
                                        "directories",
                                        MergeHealth.CHECK,
                                        HookHealth.CHECK),
                                Invariants.RULES.stream().map(Invariants.Rule::name))
                        .toList(),
                quick ? "--quick reads no rows" : "the database cannot be read soundly");
        return findings;
    }

    /** See {@link io.kanban.internal.spi.MaintenanceInternals#checkSteps}. Between steps no connection and no snapshot is held. */
    public List<Supplier<Diagnosis>> steps() {
        List<Supplier<Diagnosis>> steps = new ArrayList<>();
        steps.add(step((findings, live) -> {
            // A check of the schema table takes in the list of free pages.
            if (header(findings, live)) {
                integrity(findings, live, "sqlite_schema");
            }
        }));
        List<String> declared =
                Tables.of(Store.FORMAT).stream().map(Table::name).toList();
        for (Table table : Tables.of(Store.FORMAT)) {
            steps.add(step((findings, live) -> {
                if (table.since() <= format(live)) {
                    checkTable(findings, live, table.name());
                }
            }));
        }
        steps.add(step((findings, live) -> live.call(IntegrityChecks::tables).stream()
                .filter(table -> !declared.contains(table))
                .forEach(table -> checkTable(findings, live, table))));
        for (Invariants.Rule rule : Invariants.RULES) {
            steps.add(step((findings, live) -> findings.judged(rule, live.call(rule.violations()), remedy())));
        }
        return steps;
    }

    private void checkTable(DiagnosisBuilder findings, LiveDatabase live, String table) {
        if (integrity(findings, live, table)) {
            foreignKeys(findings, live, table);
        }
    }

    private static int format(LiveDatabase live) {
        return live.call(handle -> handle.attach(PragmaDao.class).userVersion());
    }

    private Supplier<Diagnosis> step(BiConsumer<DiagnosisBuilder, LiveDatabase> check) {
        return () -> {
            DiagnosisBuilder findings = new DiagnosisBuilder();
            Quarantine.reason(files)
                    .ifPresentOrElse(
                            reason -> findings.add("quarantine", DiagnosisBuilder.DAMAGED, reason, remedy()),
                            () -> withConnection(findings, "database", live -> check.accept(findings, live)));
            return findings;
        };
    }

    private void withConnection(DiagnosisBuilder findings, String check, Consumer<LiveDatabase> body) {
        recordFailure(findings, check, () -> {
            try (LiveDatabase live = new LiveDatabase(files, patience)) {
                // Inside, so that the quarantine is raised before the connection closes and checkpoints.
                recordFailure(findings, check, () -> body.accept(live));
            }
        });
    }

    private void recordFailure(DiagnosisBuilder findings, String check, Runnable body) {
        try {
            body.run();
        } catch (BoardDamagedException damage) {
            quarantine(
                    findings,
                    check,
                    damage.getMessage().replace("the board at " + files.directory() + " is damaged: ", ""));
        } catch (KanbanException failed) {
            findings.failed(check, failed);
        }
    }

    /** Returns whether the rest can be checked. */
    private boolean settings(DiagnosisBuilder findings, LiveDatabase live) {
        String version = live.connection().sqliteVersion();
        String mode = live.connection().journalMode();
        findings.ok("sqlite", version);
        Optional<String> hazard = WalSupport.current().walHazard(files.directory(), version);
        if (mode.equals("wal") && hazard.isPresent()) {
            findings.add(
                    "journal_mode",
                    DiagnosisBuilder.WARNING,
                    "wal, which is unsafe here: " + hazard.get(),
                    "Stop what uses the board, then run `" + files.command("journal-mode delete") + "`.");
        } else {
            findings.ok("journal_mode", mode);
        }
        findings.ok(
                "pragmas",
                PRAGMAS.stream()
                        .map(name -> name + "="
                                + live.call(
                                        handle -> handle.attach(PragmaDao.class).number(name)))
                        .collect(Collectors.joining(" "))
                        .replace("synchronous=2", "synchronous=FULL")
                        .replace("synchronous=3", "synchronous=EXTRA"));
        if (live.call(handle -> handle.attach(PragmaDao.class).applicationId()) != SqliteSchema.APPLICATION_ID) {
            quarantine(findings, "format", "board.db is a SQLite database, but not a board's");
            return false;
        }
        int format = format(live);
        if (format > Store.FORMAT) {
            findings.add(
                    "format",
                    DiagnosisBuilder.UNUSABLE,
                    format + ", and this release knows formats up to " + Store.FORMAT,
                    "Upgrade kanban.");
            return false;
        }
        header(findings, live);
        List<String> missing = live.call(IntegrityChecks::missingObjects);
        missing.forEach(object -> findings.add("format", DiagnosisBuilder.DAMAGED, object, remedy()));
        if (missing.isEmpty()) {
            List<String> additions = live.call(IntegrityChecks::additions);
            findings.ok(
                    "format",
                    format + ", with every table and index"
                            + (additions.isEmpty() ? "" : "; not part of it: " + String.join(", ", additions)));
            findings.ok(UpgradeHistory.CHECK, live.call(handle -> UpgradeHistory.describe(handle, format)));
        }
        return missing.isEmpty();
    }

    private boolean header(DiagnosisBuilder findings, LiveDatabase live) {
        Optional<String> problem = live.connection().headerProblem();
        problem.ifPresentOrElse(
                found -> quarantine(findings, "header", found),
                () -> findings.ok("header", "agrees with the files' lengths"));
        return problem.isEmpty();
    }

    private void contents(DiagnosisBuilder findings, LiveDatabase live) {
        if (!integrity(findings, live, null)) {
            return; // Queries through a damaged index would report faults in rows that are sound.
        }
        foreignKeys(findings, live, null);
        for (Invariants.Rule rule : Invariants.RULES) {
            findings.judged(rule, live.call(rule.violations()), remedy());
        }
        attachments(findings, live);
        int format = format(live);
        live.call(handle -> {
            StartDirectories.check(handle, findings);
            ScheduleChecks.check(handle, format, true, findings);
            MergeHealth.check(handle, format, findings);
            return HookHealth.check(handle, format, files.directory(), findings);
        });
    }

    private boolean integrity(DiagnosisBuilder findings, LiveDatabase live, @Nullable String table) {
        Optional<IntegrityChecks.Faults> faults = live.call(handle -> IntegrityChecks.integrity(handle, table));
        faults.ifPresentOrElse(
                found -> quarantine(findings, "integrity", found.describe()),
                () -> findings.ok("integrity", "integrity_check passes"));
        return faults.isEmpty();
    }

    private void foreignKeys(DiagnosisBuilder findings, LiveDatabase live, @Nullable String table) {
        List<String> orphans = live.call(handle -> IntegrityChecks.foreignKeys(handle, table));
        orphans.forEach(orphan -> findings.add("foreign_keys", DiagnosisBuilder.DAMAGED, orphan, remedy()));
        if (orphans.isEmpty()) {
            findings.ok("foreign_keys", "every row's task exists");
        }
    }

    private void attachments(DiagnosisBuilder findings, LiveDatabase live) {
        List<AttachmentFiles.Entry> all = live.call(AttachmentFiles::all);
        List<AttachmentFiles.Entry> lost = all.stream()
                .filter(entry ->
                        AttachmentFiles.read(files.boardLocation(), entry).isEmpty())
                .filter(entry -> live.call(handle -> AttachmentFiles.current(handle, entry))
                        .equals(Optional.of(entry)))
                .filter(entry ->
                        AttachmentFiles.read(files.boardLocation(), entry).isEmpty())
                .toList();
        if (lost.isEmpty()) {
            findings.ok("attachments", all.size() + " stored, none missing or changed");
        } else {
            findings.add(
                    "attachments",
                    DiagnosisBuilder.WARNING,
                    lost.size() + " of " + all.size() + " missing or changed, such as " + lost.get(0),
                    "Attach the files again; a backup may hold them.");
        }
    }

    private void quarantine(DiagnosisBuilder findings, String check, String reason) {
        if (!Files.exists(files.marker())) {
            findings.add(
                    check,
                    DiagnosisBuilder.UNUSABLE,
                    reason + ", and nothing says that a board lives here",
                    "Check the path.");
        } else if (!Files.exists(files.database())) {
            // Putting the file back is then the whole repair.
            findings.add(check, DiagnosisBuilder.DAMAGED, reason, "Put it back. If it is lost: " + remedy());
        } else {
            OpenFiles.raiseQuarantine(files, reason);
            findings.add(check, DiagnosisBuilder.DAMAGED, reason, remedy());
        }
    }

    private String remedy() {
        return "Run `" + files.command("recover --to DIR") + "`, then `" + files.command("restore DIR") + "`."
                + LastBackup.read(files)
                        .filter(last -> Files.exists(last.file()))
                        .map(last -> " Or restore the last good backup, " + last.file() + ".")
                        .orElse("");
    }
}
