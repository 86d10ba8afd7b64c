package io.kanban.internal.maintenance.doctor;

import io.kanban.Diagnosis;
import io.kanban.KanbanException;
import io.kanban.internal.store.Store;
import java.util.List;
import java.util.function.Supplier;

/** Checks a PostgreSQL board. The server looks after its own pages, so this asks about durability and invariants. */
public final class ServerDoctor {
    private static final List<String> DURABILITY = List.of("fsync", "synchronous_commit", "full_page_writes");
    private static final String REMEDY =
            "Restore the schema from a dump, or move the tasks with `kanban export` and `kanban import`.";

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
        findings.lock(store.site());
        for (Invariants.Rule rule : Invariants.RULES) {
            if (quick) {
                findings.skipped(rule.name(), "--quick reads no rows");
            } else {
                judge(findings, rule);
            }
        }
        return findings;
    }

    public List<Supplier<Diagnosis>> steps() {
        return Invariants.RULES.stream()
                .<Supplier<Diagnosis>>map(rule -> () -> judge(new DiagnosisBuilder(), rule))
                .toList();
    }

    private DiagnosisBuilder judge(DiagnosisBuilder findings, Invariants.Rule rule) {
        try {
            findings.judged(rule, store.read(board -> rule.violations().apply(board.sql())), REMEDY);
        } catch (KanbanException failed) {
            findings.failed(rule.name(), failed);
        }
        return findings;
    }

    private String setting(String name) {
        return store.read(board -> board.sql().first("SELECT current_setting(?)", row -> row.getString(1), name))
                .orElseThrow();
    }
}
