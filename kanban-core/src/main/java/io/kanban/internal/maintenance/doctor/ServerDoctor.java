package io.kanban.internal.maintenance.doctor;

import io.kanban.Diagnosis;
import io.kanban.KanbanException;
import io.kanban.internal.maintenance.support.Catalog;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.schema.Table;
import io.kanban.internal.store.schema.Tables;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Checks a PostgreSQL board. The server protects its own files, so this checks only that its settings keep writes
 * safe, that the board's tables are there, and that the rows obey the {@link Invariants}.
 */
public final class ServerDoctor {
    private static final List<String> DURABILITY = List.of("fsync", "synchronous_commit", "full_page_writes");
    private static final String REMEDY =
            "Restore the schema from a dump, or move the tasks with `kanban export` and `kanban import`.";

    private static final List<Invariants.Rule> RULES = Stream.concat(
                    Invariants.RULES.stream(),
                    Stream.of(new Invariants.Rule(
                            "keys",
                            "the reserved keys are those of the tasks",
                            handle -> handle.attach(KeyInvariantDao.class).faults())))
            .toList();

    private final Store store;

    public ServerDoctor(Store store) {
        this.store = store;
    }

    public Diagnosis examine(boolean quick) {
        DiagnosisBuilder findings = new DiagnosisBuilder();
        findings.ok("server", "PostgreSQL " + setting("server_version"));
        for (String name : DURABILITY) {
            String value = setting(name);
            if (value.equals("off")) {
                findings.add(
                        name,
                        DiagnosisBuilder.WARNING,
                        "off, so a power cut can lose acknowledged writes",
                        "Turn " + name + " on in the server's settings.");
            } else {
                findings.ok(name, value);
            }
        }
        findings.lock(store.boardLocation());
        store.read(board -> compareTables(board, findings));
        for (Invariants.Rule rule : RULES) {
            if (quick) {
                findings.skipped(rule.name(), "--quick reads no rows");
            } else {
                checkRule(findings, rule);
            }
        }
        if (quick) {
            findings.skipped(MergeHealth.CHECK, "--quick reads no rows");
            findings.skipped(HookHealth.CHECK, "--quick reads no rows");
        } else {
            checkMerges(findings);
            checkHooks(findings);
        }
        return findings;
    }

    public List<Supplier<Diagnosis>> steps() {
        return RULES.stream()
                .<Supplier<Diagnosis>>map(rule -> () -> checkRule(new DiagnosisBuilder(), rule))
                .toList();
    }

    /** Reports any difference from the tables that the board's format declares, and the board's upgrades. */
    private DiagnosisBuilder compareTables(Transaction board, DiagnosisBuilder findings) {
        Catalog catalog = Catalog.of(board, store.boardLocation());
        List<String> present = catalog.tables();
        List<String> undeclared = catalog.undeclaredTables(board.format());
        for (Table table : Tables.onServer(board.format())) {
            if (!present.contains(table.name())) {
                findings.add("format", DiagnosisBuilder.DAMAGED, "the table " + table.name() + " is missing", REMEDY);
            }
        }
        if (!undeclared.isEmpty()) {
            findings.ok("format", board.format() + "; not part of it: table " + String.join(", table ", undeclared));
        }
        if (Tables.onServer(board.format()).stream().map(Table::name).allMatch(present::contains)) {
            findings.ok(UpgradeHistory.CHECK, UpgradeHistory.describe(board.handle(), board.format()));
            ScheduleChecks.check(board.handle(), board.format(), false, findings);
        }
        return findings;
    }

    private DiagnosisBuilder checkRule(DiagnosisBuilder findings, Invariants.Rule rule) {
        try {
            findings.judged(rule, store.read(board -> rule.violations().apply(board.handle())), REMEDY);
        } catch (KanbanException failed) {
            findings.failed(rule.name(), failed);
        }
        return findings;
    }

    private void checkMerges(DiagnosisBuilder findings) {
        try {
            store.read(board -> MergeHealth.check(board.handle(), board.format(), findings));
        } catch (KanbanException failed) {
            findings.failed(MergeHealth.CHECK, failed);
        }
    }

    private void checkHooks(DiagnosisBuilder findings) {
        try {
            store.read(board -> HookHealth.check(
                    board.handle(), board.format(), store.boardLocation().stateDirectory(), findings));
        } catch (KanbanException failed) {
            findings.failed(HookHealth.CHECK, failed);
        }
    }

    private String setting(String name) {
        return store.read(board -> board.handle()
                .createQuery("SELECT current_setting(:name)")
                .bind("name", name)
                .mapTo(String.class)
                .one());
    }
}
