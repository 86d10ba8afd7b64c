package io.kanban.internal.maintenance.doctor;

import io.kanban.internal.store.Transaction;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** The directories in which unfinished tasks would start. */
public final class StartDirectories {
    private static final int MOST_NAMED = 5;

    private StartDirectories() {}

    /** Each directory with the id of one task that would start there. */
    public static Map<String, Long> all(Transaction board) {
        return board.dao(DirectoryDao.class).ofUnfinishedTasks();
    }

    /**
     * Warns of the missing directories of tasks and lanes. A task with an unfinished parent is passed over, since the
     * parent may be about to create its directory.
     */
    public static void check(Handle handle, DiagnosisBuilder findings) {
        DirectoryDao directories = handle.attach(DirectoryDao.class);
        List<String> missing = Stream.concat(
                        directories.ofNextTasks().entrySet().stream()
                                .flatMap(use -> ifMissing(use.getKey(), "task " + use.getValue())),
                        directories.byLane().entrySet().stream()
                                .flatMap(use -> ifMissing(use.getValue(), "lane " + use.getKey())))
                .toList();
        if (missing.isEmpty()) {
            findings.ok("directories", "every task that is next to start has its directory");
            return;
        }
        findings.add(
                "directories",
                DiagnosisBuilder.WARNING,
                "missing: " + missing.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                        + (missing.size() > MOST_NAMED ? " and " + (missing.size() - MOST_NAMED) + " more" : ""),
                "Make the directory, or name another with `kanban edit ID --cwd DIR` or `kanban lane set NAME --cwd DIR`.");
    }

    private static Stream<String> ifMissing(String directory, String user) {
        return new File(directory).isDirectory() ? Stream.empty() : Stream.of(directory + " (" + user + ")");
    }
}
