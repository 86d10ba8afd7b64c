package io.kanban.internal.maintenance.pages;

import java.util.List;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** What SQLite knows about the way in which a table is stored. */
interface ColumnDao {
    @SqlQuery("SELECT NOT wr FROM pragma_table_list(:table)")
    boolean hasRowid(String table);

    /** The key comes first in the stored rows of a table that has no row ids. */
    @SqlQuery("""
            SELECT name, upper(type) AS type, "notnull" AS required, dflt_value AS default_value
            FROM pragma_table_info(:table) ORDER BY IIF(:keyFirst, NULLIF(pk, 0), NULL) NULLS LAST, cid""")
    @RegisterConstructorMapper(TableShape.Column.class)
    List<TableShape.Column> columns(String table, boolean keyFirst);

    @SqlQuery("SELECT cid FROM pragma_table_info(:table) WHERE pk > 0")
    List<Integer> keyPositions(String table);

    /** The columns whose values SQLite computes, each as {@code table.column}. */
    @SqlQuery("SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_xinfo(t.name) c"
            + " WHERE t.type = 'table' AND c.hidden > 0")
    List<String> generatedColumns();
}
