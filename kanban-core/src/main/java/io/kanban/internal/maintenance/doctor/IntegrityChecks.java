package io.kanban.internal.maintenance.doctor;

import io.kanban.internal.maintenance.support.SideDatabase;
import io.kanban.internal.store.Sql;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.sqlite.SqliteSchema;
import io.kanban.internal.store.sqlite.files.SqliteErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** SQLite's own checks of a database, live or a copy, with each fault traced to an index or a table. */
public final class IntegrityChecks {
    private static final int EXAMPLES = 5;
    private static final Pattern TREE = Pattern.compile("^Tree (\\d+) ");
    private static final Pattern OF_INDEX = Pattern.compile("\\bindex (\\w+)");
    private static final Pattern OF_TABLE = Pattern.compile(" (?:value|failed|order) (?:in|for) (\\w+)");

    private IntegrityChecks() {}

    /**
     * What the integrity check found.
     *
     * @param tables the tables whose own rows are affected; if there are none, every row can still be read
     */
    public record Faults(Set<String> tables, Set<String> indexes, String first) {
        public String describe() {
            if (!tables.isEmpty()) {
                return "table damage in " + String.join(", ", tables) + ", so rows may be lost: " + first;
            }
            String where = indexes.isEmpty()
                    ? "damage to an index or to free space"
                    : "index damage in " + String.join(", ", indexes);
            return where + "; every table is readable: " + first;
        }
    }

    /** The first thing that is wrong with a board that nobody is writing, by every check there is. */
    public static Optional<String> problem(Sql sql) {
        return integrity(sql, null)
                .map(Faults::describe)
                .or(() -> missingObjects(sql).stream().findFirst())
                .or(() -> foreignKeys(sql, null).stream().findFirst())
                .or(() -> Invariants.violations(sql).stream().findFirst());
    }

    /** @param table with its indexes; null for the whole file */
    public static Optional<Faults> integrity(Sql sql, @Nullable String table) {
        List<String> messages = new ArrayList<>();
        try {
            sql.list(
                    "PRAGMA integrity_check(" + (table == null ? "1000" : table) + ")",
                    row -> messages.addAll(row.getString(1).lines().toList()));
        } catch (JdbiException failed) {
            messages.add(requireDamage(failed));
        }
        messages.removeIf(message -> message.equals("ok") || message.startsWith("*** in database"));
        return messages.isEmpty() ? Optional.empty() : Optional.of(trace(sql, messages));
    }

    private static Faults trace(Sql sql, List<String> messages) {
        Set<String> names = new TreeSet<>();
        for (String message : messages) {
            Matcher tree = TREE.matcher(message);
            if (tree.find()) {
                names.addAll(sql.list(
                        "SELECT name FROM sqlite_schema WHERE rootpage = ?",
                        row -> row.getString(1),
                        Long.parseLong(tree.group(1))));
            }
            Stream.of(OF_INDEX, OF_TABLE)
                    .map(pattern -> pattern.matcher(message))
                    .filter(Matcher::find)
                    .forEach(found -> names.add(found.group(1)));
        }
        Set<String> tables = new TreeSet<>();
        for (String table : tables(sql)) {
            // The check may have stopped before it came to this table.
            if (names.remove(table) || !isReadable(sql, table)) {
                tables.add(table);
            }
        }
        return new Faults(tables, names, messages.get(0));
    }

    private static boolean isReadable(Sql sql, String table) {
        try {
            String last = sql.first(
                            "SELECT name FROM pragma_table_info(?) ORDER BY cid DESC", row -> row.getString(1), table)
                    .orElseThrow();
            sql.number("SELECT SUM(length(\"" + last + "\")) FROM " + table + " NOT INDEXED");
            return true;
        } catch (JdbiException failed) {
            requireDamage(failed);
            return false;
        }
    }

    private static String requireDamage(JdbiException failed) {
        if (!SqliteErrors.isDamage(failed)) {
            throw failed;
        }
        return "SQLite cannot read a page";
    }

    /** A few rows that refer to a task that is not there. */
    static List<String> foreignKeys(Sql sql, @Nullable String table) {
        return sql.list(
                "SELECT \"table\", COUNT(*) FROM pragma_foreign_key_check" + (table == null ? "" : "('" + table + "')")
                        + " GROUP BY 1 LIMIT " + EXAMPLES,
                row -> row.getLong(2) + " of the rows in " + row.getString(1) + " belong to no task");
    }

    /** A few tables, columns and indexes of this release's format that the database lacks. Older formats are not judged. */
    static List<String> missingObjects(Sql sql) {
        long format = sql.number("PRAGMA user_version");
        if (format > 0 && format < Store.FORMAT) {
            return List.of();
        }
        String objects =
                "SELECT type || ' ' || name FROM sqlite_schema UNION ALL SELECT 'column ' || t.name || '.' || c.name"
                        + " FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'";
        List<String> missing;
        try (SideDatabase model = emptyBoard()) {
            missing = model.call(empty -> empty.list(objects, row -> row.getString(1)));
        }
        missing.removeAll(sql.list(objects, row -> row.getString(1)));
        if (missing.isEmpty() && sql.number("SELECT COUNT(*) FROM board") != 1) {
            missing.add("row that identifies the board");
        }
        return missing.stream()
                .limit(EXAMPLES)
                .map(object -> "the " + object + " is missing")
                .toList();
    }

    /** This release's schema, without a row. */
    public static SideDatabase emptyBoard() {
        SideDatabase model = SideDatabase.temporary();
        for (int format = 1; format <= Store.FORMAT; format++) {
            SqliteSchema.statements(format).forEach(statement -> model.call(sql -> sql.update(statement)));
        }
        return model;
    }

    /** The tables with plain names, as all of a board's have. */
    static List<String> tables(Sql sql) {
        return sql.list(
                "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB '*[^a-z_]*' ORDER BY rowid",
                row -> row.getString(1));
    }
}
