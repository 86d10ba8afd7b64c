package io.kanban.internal.maintenance.doctor;

import io.kanban.internal.store.Sql;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The directories in which unfinished tasks would start. */
public final class StartDirectories {
    private static final int MOST_NAMED = 5;
    private static final String DIRECTORY = "SELECT COALESCE(t.cwd, l.cwd, t.created_from, '/'), MIN(t.id)"
            + " FROM tasks t LEFT JOIN lanes l ON l.name = t.lane WHERE t.status NOT IN " + Invariants.FINAL
            + " AND (t.has_command = 1 OR l.command IS NOT NULL)";

    private StartDirectories() {}

    /** Each with one of its tasks. */
    public static Map<String, Long> all(Sql sql) {
        return sql.list(DIRECTORY + " GROUP BY 1", row -> Map.entry(row.getString(1), row.getLong(2))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Warns of those that are missing, and of lanes' that are. An open parent may be about to make its child's. */
    public static void check(Sql sql, DiagnosisBuilder findings) {
        String needed = DIRECTORY + " AND t.open_parents = 0 AND COALESCE(t.workspace, '') <> 'scratch'";
        List<String> missing = Stream.concat(
                        missing(sql, needed + " GROUP BY 1 ORDER BY 2", "task"),
                        missing(sql, "SELECT cwd, name FROM lanes WHERE cwd IS NOT NULL ORDER BY 2", "lane"))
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

    private static Stream<String> missing(Sql sql, String query, String owner) {
        return sql.list(query, row -> Map.entry(row.getString(1), row.getString(2))).stream()
                .filter(use -> !new File(use.getKey()).isDirectory())
                .map(use -> use.getKey() + " (" + owner + " " + use.getValue() + ")");
    }
}
