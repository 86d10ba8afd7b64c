package io.kanban.internal.store.schema;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What maintenance must know about one table. Its columns are not declared: they are read from the database.
 *
 * @param since the format that introduced it
 * @param key the columns of its primary key, in order
 * @param taskColumns the columns that name the tasks that own a row, which is removed with any of them. If there are
 *     none, or they are null in a row, the board owns the row.
 * @param ids where its ids come from, if its key is a number that the board gives out
 * @param serverOnly whether only a board on PostgreSQL has it
 */
public record Table(
        String name,
        int since,
        Kind kind,
        List<String> key,
        List<String> taskColumns,
        @Nullable Ids ids,
        boolean serverOnly) {

    /** What the rows mean, which decides whether {@code copy} and {@code recover} carry them over. */
    public enum Kind {
        /** The users' work and settings. Both carry them over. */
        CONTENT,
        /** Facts about this one database. A recovered board keeps them, and a copy has its own. */
        IDENTITY,
        /** Worked out from other tables, so both compute them again. */
        DERIVED,
        /** True only of the processes that have this database open, so both leave them behind. */
        TRANSIENT
    }

    /**
     * The source of a table's ids, which are never used twice.
     *
     * @param sequence the sequence that gives them out on PostgreSQL
     * @param floorColumn the column of {@code board} that holds the highest id of any removed row, if there is one
     */
    public record Ids(String sequence, @Nullable String floorColumn) {}

    /** See {@link Ids}. */
    public Optional<String> floorColumn() {
        return Optional.ofNullable(ids).map(Ids::floorColumn);
    }

    static Table of(String name, int since, Kind kind, String... key) {
        return new Table(name, since, kind, List.of(key), List.of(), null, false);
    }

    Table ownedByTask(String... columns) {
        return new Table(name, since, kind, key, List.of(columns), ids, serverOnly);
    }

    Table idsFrom(String sequence) {
        return new Table(name, since, kind, key, taskColumns, new Ids(sequence, null), serverOnly);
    }

    Table idsFrom(String sequence, String floorColumn) {
        return new Table(name, since, kind, key, taskColumns, new Ids(sequence, floorColumn), serverOnly);
    }

    Table onServerOnly() {
        return new Table(name, since, kind, key, taskColumns, ids, true);
    }
}
