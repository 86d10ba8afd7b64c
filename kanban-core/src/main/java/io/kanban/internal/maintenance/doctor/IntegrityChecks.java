package io.kanban.internal.maintenance.doctor;

import io.kanban.internal.maintenance.support.BoardDao;
import io.kanban.internal.maintenance.support.Catalog;
import io.kanban.internal.maintenance.support.DynamicRows;
import io.kanban.internal.maintenance.support.EmptyBoard;
import io.kanban.internal.maintenance.support.PragmaDao;
import io.kanban.internal.maintenance.support.SideDatabase;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.schema.Table;
import io.kanban.internal.store.schema.Tables;
import io.kanban.internal.store.sqlite.files.SqliteErrors;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** Runs SQLite's own checks on a board or a copy of one, and works out which table or index each fault is in. */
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

    /** Runs every check on a board that nobody is writing to, and returns the first problem. */
    public static Optional<String> problem(Handle handle) {
        return integrity(handle, null)
                .map(Faults::describe)
                .or(() -> missingObjects(handle).stream().findFirst())
                .or(() -> foreignKeys(handle, null).stream().findFirst())
                .or(() -> Invariants.violations(handle).stream().findFirst());
    }

    /** Checks one table with its indexes, or the whole file if the table is null. */
    public static Optional<Faults> integrity(Handle handle, @Nullable String table) {
        List<String> messages = new ArrayList<>();
        try (Query check = handle.createQuery("PRAGMA integrity_check(" + (table == null ? "1000" : table) + ")")) {
            // Jdbi's iterator reads a row ahead, and so would lose the last message before an unreadable page.
            check.scanResultSet((results, context) -> {
                try (ResultSet rows = results.get()) {
                    while (rows.next()) {
                        messages.addAll(
                                rows.getString("integrity_check").lines().toList());
                    }
                    return messages;
                }
            });
        } catch (JdbiException failed) {
            messages.add(requireDamage(failed));
        }
        messages.removeIf(message -> message.equals("ok") || message.startsWith("*** in database"));
        return messages.isEmpty() ? Optional.empty() : Optional.of(trace(handle, messages));
    }

    private static Faults trace(Handle handle, List<String> messages) {
        Set<String> names = new TreeSet<>();
        for (String message : messages) {
            Matcher tree = TREE.matcher(message);
            if (tree.find()) {
                names.addAll(dao(handle).treesWithRoot(Long.parseLong(tree.group(1))));
            }
            Stream.of(OF_INDEX, OF_TABLE)
                    .map(pattern -> pattern.matcher(message))
                    .filter(Matcher::find)
                    .forEach(found -> names.add(found.group(1)));
        }
        Set<String> tables = new TreeSet<>();
        for (String table : tables(handle)) {
            // The check may have stopped before it came to this table.
            if (names.remove(table) || !isReadable(handle, table)) {
                tables.add(table);
            }
        }
        return new Faults(tables, names, messages.get(0));
    }

    private static boolean isReadable(Handle handle, String table) {
        try {
            dao(handle).readEveryRow(table, DynamicRows.quoted(dao(handle).lastColumn(table)));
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
    static List<String> foreignKeys(Handle handle, @Nullable String table) {
        return dao(handle).foreignKeyFaults(table, EXAMPLES);
    }

    /** A few of the tables, columns and indexes that the board's own format has and the database lacks. */
    static List<String> missingObjects(Handle handle) {
        List<String> missing = expectedObjects(handle);
        missing.removeAll(dao(handle).schemaObjects());
        if (missing.isEmpty() && handle.attach(BoardDao.class).rowCount("board") != 1) {
            missing.add("row that identifies the board");
        }
        return missing.stream()
                .limit(EXAMPLES)
                .map(object -> "the " + object + " is missing")
                .toList();
    }

    /** The tables that are no part of the board's format, and the columns that were added to the other tables. */
    static List<String> additions(Handle handle) {
        Catalog catalog = handle.attach(Catalog.OfFile.class);
        int format = format(handle);
        List<String> additions = new ArrayList<>();
        catalog.undeclaredTables(format).forEach(table -> additions.add("table " + table));
        for (Table table : Tables.of(format)) {
            catalog.columns(table.name())
                    .keySet()
                    .forEach(column -> additions.add("column " + table.name() + "." + column));
        }
        additions.removeAll(expectedObjects(handle));
        return additions;
    }

    private static List<String> expectedObjects(Handle handle) {
        try (SideDatabase model = EmptyBoard.open(format(handle))) {
            return model.call(empty -> dao(empty).schemaObjects());
        }
    }

    /** A board whose header names no format that this release knows is compared with the newest. */
    private static int format(Handle handle) {
        int stated = handle.attach(PragmaDao.class).userVersion();
        return stated >= 1 && stated <= Store.FORMAT ? stated : Store.FORMAT;
    }

    static List<String> tables(Handle handle) {
        return dao(handle).tablesWithPlainNames();
    }

    private static IntegrityDao dao(Handle handle) {
        return handle.attach(IntegrityDao.class);
    }
}
