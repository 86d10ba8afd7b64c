package io.kanban.internal.maintenance.doctor;

import io.kanban.InvalidInputException;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.hooks.DeliveryDao;
import io.kanban.internal.store.hooks.HookDao;
import io.kanban.internal.store.hooks.HookRow;
import io.kanban.internal.text.Checks;
import io.kanban.internal.webhook.WebhookSecret;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Finds what keeps a hook's deliveries from arriving, for {@code doctor} and for the list of hooks. */
public final class HookHealth {
    static final String CHECK = "hooks";

    private static final int MOST_ERROR_CHARS = 200;

    private final DeliveryDao deliveries;
    private final Path stateDirectory;

    /** What is wrong, in words that follow the hook's name, and what to do about it. */
    public record Problem(String message, String hint) {}

    private HookHealth(DeliveryDao deliveries, Path stateDirectory) {
        this.deliveries = deliveries;
        this.stateDirectory = stateDirectory;
    }

    public static HookHealth of(Transaction board, Path stateDirectory) {
        return new HookHealth(board.dao(DeliveryDao.class), stateDirectory);
    }

    static DiagnosisBuilder check(Handle handle, int format, Path stateDirectory, DiagnosisBuilder findings) {
        List<HookRow> hooks = format < HookRow.FORMAT
                ? List.of()
                : handle.attach(HookDao.class).all();
        if (hooks.isEmpty()) {
            findings.ok(CHECK, "none");
        }
        for (HookRow hook : hooks) {
            new HookHealth(handle.attach(DeliveryDao.class), stateDirectory)
                    .problem(hook)
                    .ifPresentOrElse(
                            problem -> findings.add(
                                    CHECK,
                                    DiagnosisBuilder.WARNING,
                                    "hook " + hook.name() + " " + problem.message(),
                                    problem.hint()),
                            () -> findings.ok(
                                    CHECK,
                                    "hook " + hook.name()
                                            + (hook.paused() ? " is paused" : " has no failing delivery")));
        }
        return findings;
    }

    public Optional<Problem> problem(HookRow hook) {
        String name = hook.name();
        if (hook.pauseReason() != null) {
            return found(
                    "is paused, because " + hook.pauseReason(),
                    "Give it another URL with `kanban hook set`, then run `kanban hook resume " + name + "`.");
        }
        String lane = hook.deliveryLane();
        if (hook.runsCommand() && !deliveries.hasCommand(lane)) {
            return found("has lost its command, which was a setting of lane " + lane, "Set the hook again.");
        }
        if (hook.secretFile() != null) {
            try {
                WebhookSecret.read(Path.of(hook.secretFile()), stateDirectory);
            } catch (InvalidInputException unusable) {
                return found("cannot sign, because " + unusable.getMessage(), "Mend the file, or set the hook again.");
            }
        }
        String prefix = DeliveryNames.keyPrefix(name);
        if (deliveries.isPaused(lane) && !hook.paused() && deliveries.countUnfinished(prefix, lane) > 0) {
            return found(
                    "has deliveries that wait in the paused lane " + lane, "Run `kanban lane resume " + lane + "`.");
        }
        return deliveries.latestError(prefix, lane).map(error -> failing(name, error));
    }

    private static Problem failing(String hook, DeliveryDao.DeliveryError error) {
        String state = switch (error.status()) {
            case "failed" -> "failed for good";
            case "blocked" -> "is blocked";
            default -> "will be tried again";
        };
        String firstLine = error.lastError().strip().lines().findFirst().orElse("");
        return new Problem(
                "is failing: " + Checks.storable(firstLine, MOST_ERROR_CHARS) + " (delivery " + error.id() + " " + state
                        + ")",
                "Once the receiver works, `kanban hook retry " + hook + "` tries its deliveries again at once.");
    }

    private static Optional<Problem> found(String message, String hint) {
        return Optional.of(new Problem(message, hint));
    }
}
