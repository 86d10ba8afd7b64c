package io.kanban.internal.maintenance;

import io.kanban.BoardDamagedException;
import io.kanban.BoardUnusableException;
import io.kanban.Diagnosis;
import io.kanban.InvalidInputException;
import io.kanban.Recovery;
import io.kanban.Restoration;
import io.kanban.internal.maintenance.backup.RestoreEffects;
import io.kanban.internal.maintenance.backup.Restorer;
import io.kanban.internal.maintenance.doctor.DiagnosisBuilder;
import io.kanban.internal.maintenance.doctor.FileDoctor;
import io.kanban.internal.maintenance.doctor.ServerDoctor;
import io.kanban.internal.maintenance.recover.Recoverer;
import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.backend.Stores;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import java.nio.file.Path;
import java.time.Clock;
import java.util.function.Function;

/**
 * The entry points of {@code doctor}, {@code restore} and {@code recover}. They take a board's address instead of an
 * open board, because they are needed most when it cannot be opened.
 */
public final class OfflineMaintenance {
    private OfflineMaintenance() {}

    public static Diagnosis doctor(OpenSettings settings, boolean quick) {
        if (settings.address() instanceof BoardAddress.Directory directory) {
            return new FileDoctor(new BoardFiles(directory.path()), settings.patience()).examine(quick, now(settings));
        }
        try (Store store = Stores.open(settings)) {
            return new ServerDoctor(store).examine(quick);
        } catch (BoardDamagedException | BoardUnusableException refused) {
            DiagnosisBuilder findings = new DiagnosisBuilder();
            findings.failed("server", refused);
            return findings;
        }
    }

    public static Restoration restore(
            OpenSettings settings, Path backup, Function<OpenSettings, RestoreEffects> quiescer) {
        if (settings.address() instanceof BoardAddress.Directory directory) {
            return new Restorer(new BoardFiles(directory.path()), settings, quiescer, now(settings))
                    .restore(backup.toAbsolutePath());
        }
        throw notForServers(
                "restore", "Use pg_restore, or restore into a directory and run `kanban copy --to URL` from there.");
    }

    public static Recovery recover(OpenSettings settings, Path to) {
        if (settings.address() instanceof BoardAddress.Directory directory) {
            return new Recoverer(new BoardFiles(directory.path()), settings, now(settings))
                    .recover(to.toAbsolutePath().normalize());
        }
        throw notForServers("recover", "Use the server's own tools: REINDEX, pg_amcheck, or pg_restore from a dump.");
    }

    static InvalidInputException notForServers(String operation, String instead) {
        return new InvalidInputException(
                "file_board_only", operation + " is for boards in a directory, and this one is in PostgreSQL", instead);
    }

    private static long now(OpenSettings settings) {
        Clock clock = settings.clock();
        return clock == null ? System.currentTimeMillis() : clock.millis();
    }
}
