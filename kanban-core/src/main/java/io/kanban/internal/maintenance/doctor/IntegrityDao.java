package io.kanban.internal.maintenance.doctor;

import java.util.List;
import org.jdbi.v3.sqlobject.customizer.Define;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jspecify.annotations.Nullable;

/** The statements behind {@link IntegrityChecks}. Only SQLite runs them. */
interface IntegrityDao {

    @SqlQuery("SELECT name FROM sqlite_schema WHERE rootpage = :page")
    List<String> treesWithRoot(long page);

    /** All of a board's own tables have such names, which are safe to put into SQL. */
    @SqlQuery("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB '*[^a-z_]*' ORDER BY rowid")
    List<String> tablesWithPlainNames();

    @SqlQuery("SELECT name FROM pragma_table_info(:table) ORDER BY cid DESC LIMIT 1")
    String lastColumn(String table);

    /** Reads every row to its end, and so fails if any page of the table cannot be read. */
    @SqlQuery("SELECT SUM(length(<lastColumn>)) FROM <table> NOT INDEXED")
    long readEveryRow(@Define String table, @Define String lastColumn);

    /** Checks all tables if the table is null. */
    @SqlQuery("SELECT COUNT(*) || ' of the rows in ' || \"table\" || ' belong to no task'"
            + " FROM pragma_foreign_key_check(:table) GROUP BY \"table\" LIMIT :limit")
    List<String> foreignKeyFaults(@Nullable String table, int limit);

    /** Such as "table tasks", "index tasks_key" and "column tasks.title". Virtual tables' columns are left out. */
    @SqlQuery("""
            SELECT type || ' ' || name FROM sqlite_schema
            UNION ALL
            SELECT 'column ' || t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c
            WHERE t.type = 'table' AND t.rootpage > 0""")
    List<String> schemaObjects();
}
