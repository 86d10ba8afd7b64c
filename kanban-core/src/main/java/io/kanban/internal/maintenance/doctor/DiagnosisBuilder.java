package io.kanban.internal.maintenance.doctor;

import io.kanban.BoardDamagedException;
import io.kanban.BoardUnusableException;
import io.kanban.Diagnosis;
import io.kanban.KanbanException;
import io.kanban.internal.process.DispatcherLock;
import io.kanban.internal.process.LockStatus;
import io.kanban.internal.spi.BoardLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Collects the findings of the checks, and is itself the diagnosis that they add up to. */
public final class DiagnosisBuilder implements Diagnosis {
    public static final String OK = "ok";
    public static final String SKIPPED = "skipped";
    public static final String WARNING = "warning";
    public static final String UNUSABLE = "unusable";
    public static final String DAMAGED = "damaged";

    private final List<Finding> all = new ArrayList<>();

    private record Found(String check, String level, String message, Optional<String> hint) implements Finding {}

    public void add(String check, String level, String message, @Nullable String hint) {
        all.add(new Found(check, level, message, Optional.ofNullable(hint)));
    }

    public void ok(String check, String message) {
        add(check, OK, message, null);
    }

    public void skipped(String check, String why) {
        add(check, SKIPPED, "not checked: " + why, null);
    }

    /** Records a check that could not be made. That is at least a warning, but no damage if the board was only busy. */
    public void failed(String check, KanbanException error) {
        String level = error instanceof BoardDamagedException
                ? DAMAGED
                : error instanceof BoardUnusableException ? UNUSABLE : WARNING;
        add(check, level, error.getMessage(), error.hint().orElse(null));
    }

    /** Lists as skipped those of the checks that have no finding. */
    public void skipRest(List<String> checks, String why) {
        for (String check : checks) {
            if (all.stream().noneMatch(finding -> finding.check().equals(check))) {
                skipped(check, why);
            }
        }
    }

    /** Records the state of this host's dispatcher lock. */
    public void lock(BoardLocation boardLocation) {
        LockStatus lock = DispatcherLock.status(boardLocation.dispatcherLock());
        if (lock.state() == LockStatus.State.UNUSABLE) {
            failed("lock", lock.refusal());
        } else {
            ok("lock", lock.isHeld() ? "HELD by " + lock.holder() : "FREE");
        }
    }

    /** Records what one invariant's query found. */
    public void judged(Invariants.Rule rule, List<String> violations, String remedy) {
        if (violations.isEmpty()) {
            ok(rule.name(), rule.promise());
        }
        violations.forEach(violation -> add(rule.name(), DAMAGED, violation, remedy));
    }

    @Override
    public String status() {
        for (String level : List.of(DAMAGED, UNUSABLE, WARNING)) {
            if (all.stream().anyMatch(finding -> finding.level().equals(level))) {
                return level;
            }
        }
        return "healthy";
    }

    @Override
    public List<Finding> findings() {
        return List.copyOf(all);
    }

    @Override
    public List<Finding> problems() {
        return all.stream()
                .filter(finding ->
                        !finding.level().equals(OK) && !finding.level().equals(SKIPPED))
                .toList();
    }

    @Override
    public String toString() {
        return status() + problems().stream().map(Finding::message).toList();
    }
}
