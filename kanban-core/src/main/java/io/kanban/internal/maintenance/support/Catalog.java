package io.kanban.internal.maintenance.support;

import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.schema.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.sqlobject.config.KeyColumn;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.config.ValueColumn;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** The tables and columns that a board's database really has, which may be more than its format declares. */
public interface Catalog {
    static Catalog of(Transaction board, BoardLocation boardLocation) {
        return boardLocation.spansHosts() ? board.dao(OfServer.class) : board.dao(OfFile.class);
    }

    /**
     * A column with a foreign key to the tasks.
     *
     * @param preventsRemoval false if the database deletes or changes the row by itself when its task is removed
     */
    record TaskReference(String tableName, String columnName, boolean preventsRemoval) {}

    List<String> tables();

    /** A table's columns in their order, each with its type in lower case. Empty if there is no such table. */
    Map<String, String> columns(String table);

    List<TaskReference> taskReferences();

    /** The tables that are no part of this format, such as a user's own. */
    default List<String> undeclaredTables(int format) {
        List<String> names = new ArrayList<>(tables());
        Tables.onServer(format).forEach(table -> names.remove(table.name()));
        return names;
    }

    /** SQLite's catalog. */
    interface OfFile extends Catalog {
        @Override
        @SqlQuery("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY rowid")
        List<String> tables();

        /** A virtual table has no root page. Its columns are left out, since only its extension could list them. */
        @Override
        @SqlQuery("""
                SELECT c.name, lower(c.type) AS type FROM sqlite_schema t, pragma_table_xinfo(t.name) c
                WHERE t.type = 'table' AND t.name = :table AND t.rootpage > 0 ORDER BY c.cid""")
        @KeyColumn("name")
        @ValueColumn("type")
        Map<String, String> columns(String table);

        @Override
        @SqlQuery("""
                SELECT t.name AS table_name, k."from" AS column_name,
                    k.on_delete IN ('NO ACTION', 'RESTRICT') AS prevents_removal
                FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
                WHERE t.type = 'table' AND lower(k."table") = 'tasks' AND lower(COALESCE(k."to", 'id')) = 'id'""")
        @RegisterConstructorMapper(TaskReference.class)
        List<TaskReference> taskReferences();
    }

    /** PostgreSQL's catalog, for the board's schema. */
    interface OfServer extends Catalog {
        @Override
        @SqlQuery("SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY tablename")
        List<String> tables();

        @Override
        @SqlQuery("""
                SELECT attname AS name, format_type(atttypid, NULL) AS type FROM pg_attribute
                WHERE attrelid = to_regclass(quote_ident(:table)) AND attnum > 0 AND NOT attisdropped
                ORDER BY attnum""")
        @KeyColumn("name")
        @ValueColumn("type")
        Map<String, String> columns(String table);

        @Override
        @SqlQuery("""
                SELECT t.relname AS table_name, c.attname AS column_name, k.confdeltype IN ('a', 'r') AS prevents_removal
                FROM pg_constraint k JOIN pg_class t ON t.oid = k.conrelid
                    JOIN pg_attribute c ON c.attrelid = t.oid AND c.attnum = k.conkey[1]
                WHERE k.contype = 'f' AND k.confrelid = to_regclass('tasks') AND pg_table_is_visible(t.oid)""")
        @RegisterConstructorMapper(TaskReference.class)
        List<TaskReference> taskReferences();
    }
}
