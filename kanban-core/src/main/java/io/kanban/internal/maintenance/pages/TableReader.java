package io.kanban.internal.maintenance.pages;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's rows in a file that may be damaged. It follows the table's b-tree, and if any part of that is
 * unreadable, it also looks on every other page for rows of the table's shape.
 */
public final class TableReader {
    private final PageFile file;
    private final List<Tree> trees = new ArrayList<>();
    private final Map<String, String> definitions = new LinkedHashMap<>();
    private final boolean schemaIsWhole;

    private record Tree(String name, String table, long root, boolean partial) {}

    public TableReader(PageFile file) {
        this.file = file;
        schemaIsWhole = read(TableShape.SCHEMA, 1, row -> {
            List<@Nullable Object> values = row.values();
            if (values.get(1) instanceof String name
                    && values.get(2) instanceof String table
                    && values.get(3) instanceof Long root) {
                boolean partial =
                        !name.equals(table) && String.valueOf(values.get(4)).contains(" WHERE ");
                trees.add(new Tree(name, table, root, partial));
                if ("table".equals(values.get(0)) && !name.startsWith("sqlite_")) {
                    definitions.put(name, String.valueOf(values.get(4)));
                }
            }
        });
    }

    /** The {@code CREATE TABLE} statements that can be read, by table. */
    Map<String, String> definitions() {
        return definitions;
    }

    /** Whether part of the schema is lost, and some page holds rows that belong to none of the tables that are left. */
    boolean hasRowsOfUnknownTables(List<TableShape> shapes) {
        if (schemaIsWhole) {
            return false;
        }
        List<TableShape> known = new ArrayList<>(shapes);
        known.removeIf(shape -> !shape.keyedByRowid());
        known.addAll(List.of(TableShape.SCHEMA, TableShape.SEQUENCES));
        BitSet seen = new BitSet();
        trees.forEach(tree -> walk(tree.root(), true, seen, page -> {}));
        for (int number = seen.nextClearBit(1); number <= file.pages(); number = seen.nextClearBit(number + 1)) {
            TreePage page = TreePage.read(file, number, true);
            if (page != null
                    && !page.rows.isEmpty()
                    && known.stream().noneMatch(shape -> page.rows.stream().anyMatch(shape::fits))) {
                return true;
            }
        }
        return false;
    }

    /** Gives each readable row to the sink, and returns whether those are certainly all. */
    public boolean read(TableShape shape, Consumer<SalvagedRow> sink) {
        return read(shape, root(shape.table()), sink);
    }

    /** How many rows the table had, if one of its indexes is whole and covers them all. */
    public OptionalLong rowsByIndex(String table) {
        for (Tree index : trees) {
            if (index.table().equals(table) && !index.name().equals(table) && !index.partial()) {
                AtomicLong entries = new AtomicLong();
                if (walk(index.root(), false, new BitSet(), page -> entries.addAndGet(page.rows.size()))) {
                    return OptionalLong.of(entries.get());
                }
            }
        }
        return OptionalLong.empty();
    }

    private long root(String table) {
        return trees.stream()
                .filter(tree -> tree.name().equals(table))
                .mapToLong(Tree::root)
                .findFirst()
                .orElse(0);
    }

    private boolean read(TableShape shape, long root, Consumer<SalvagedRow> sink) {
        BitSet seen = new BitSet();
        AtomicBoolean regular = new AtomicBoolean(true);
        AtomicLong lastRowid = new AtomicLong(Long.MIN_VALUE);
        boolean whole = walk(root, shape.keyedByRowid(), seen, page -> {
            for (SalvagedRow row : page.rows) {
                boolean fits = shape.fits(row);
                if (fits) {
                    sink.accept(row);
                }
                if (!fits || (shape.keyedByRowid() && lastRowid.getAndSet(row.rowid()) >= row.rowid())) {
                    regular.set(false);
                }
            }
        });
        if (whole && regular.get()) {
            return true;
        }
        scanOtherPages(shape, seen, sink);
        return false;
    }

    /** Freed pages are zeroed on a board, so a page that no tree leads to holds no stale rows. */
    private void scanOtherPages(TableShape shape, BitSet seen, Consumer<SalvagedRow> sink) {
        if (!shape.keyedByRowid()) {
            // Such a table's pages look like an index's, so those of the indexes are ruled out first.
            trees.stream()
                    .filter(tree -> !tree.name().equals(shape.table()))
                    .forEach(tree -> walk(tree.root(), false, seen, page -> {}));
        }
        for (int number = seen.nextClearBit(1); number <= file.pages(); number = seen.nextClearBit(number + 1)) {
            TreePage page = TreePage.read(file, number, shape.keyedByRowid());
            if (page != null && page.rows.stream().allMatch(row -> shape.keyedByRowid() || isTableRow(shape, row))) {
                page.rows.stream().filter(shape::fits).forEach(sink);
            }
        }
    }

    /** Tells a row from an index entry. Two indexes hold three integers as an edge does, but an edge's last is a flag. */
    private static boolean isTableRow(TableShape shape, SalvagedRow row) {
        return shape.fits(row)
                && (!shape.table().equals("edges")
                        || (row.values().get(2) instanceof Long flag && (flag == 0 || flag == 1)));
    }

    private boolean walk(long root, boolean keyedByRowid, BitSet seen, Consumer<TreePage> visitor) {
        boolean whole = true;
        Deque<Long> pending = new ArrayDeque<>(List.of(root));
        while (!pending.isEmpty()) {
            long number = pending.pop();
            boolean fresh = number <= file.pages() && number > 0 && !seen.get((int) number);
            TreePage page = fresh ? TreePage.read(file, number, keyedByRowid) : null;
            if (page == null) {
                whole = false;
                continue;
            }
            seen.set((int) number);
            whole &= page.whole;
            visitor.accept(page);
            for (int i = page.children.size() - 1; i >= 0; i--) {
                pending.push(page.children.get(i));
            }
        }
        return whole;
    }
}
