package io.kanban.internal.maintenance.search;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.customizer.BindList;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** The statements on a search index, which is a SQLite file of its own. */
interface IndexDao {
    String CREATE_DOCUMENTS = "CREATE VIRTUAL TABLE documents USING fts5 (title, names, text, tokenize = \""
            + SearchTerms.TOKENIZER + "\")";

    /** What the index holds of one task. A match in the title counts most, then one in the names. */
    record Document(long id, String title, String names, String text) {}

    /** Written out, because a search can read many of these and mapping by reflection is slow. */
    final class DocumentMapper implements RowMapper<Document> {
        @Override
        public Document map(ResultSet row, StatementContext context) throws SQLException {
            return new Document(
                    row.getLong("id"), row.getString("title"), row.getString("names"), row.getString("text"));
        }
    }

    @SqlQuery("SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE sql = :definition)")
    boolean hasTable(String definition);

    @SqlQuery("SELECT board_id, event, event_at, scanned FROM progress")
    @RegisterConstructorMapper(Progress.class)
    Optional<Progress> progress();

    @SqlUpdate("INSERT OR REPLACE INTO progress (rowid, board_id, event, event_at, scanned)"
            + " VALUES (1, :boardId, :event, :eventAt, :scanned)")
    void save(@BindMethods Progress progress);

    @SqlUpdate("DELETE FROM documents WHERE rowid IN (<ids>)")
    void delete(@BindList("ids") List<Long> ids);

    /** Merges the segments of the index. Until then, a deletion only adds markers and the words stay in the file. */
    @SqlUpdate("INSERT INTO documents (documents) VALUES ('optimize')")
    void optimize();

    /** Fails if the index disagrees with the text that it was built from. */
    @SqlUpdate("INSERT INTO documents (documents) VALUES ('integrity-check')")
    void checkIntegrity();

    @SqlQuery("SELECT rowid FROM documents WHERE documents MATCH :expression"
            + " ORDER BY bm25(documents, 10, 4, 1), rowid DESC")
    List<Long> bestMatchesFirst(String expression);

    @SqlQuery("SELECT rowid FROM documents WHERE documents MATCH :expression")
    Set<Long> matches(String expression);

    /** Hands over one document at a time, since each can hold megabytes. */
    @SqlQuery("SELECT rowid AS id, title, names, text FROM documents WHERE rowid IN (<ids>)")
    @RegisterRowMapper(DocumentMapper.class)
    void read(@BindList("ids") List<Long> ids, Consumer<Document> reader);

    @SqlQuery("SELECT id FROM documents_docsize WHERE id > :after ORDER BY id LIMIT :limit")
    List<Long> idsAfter(long after, int limit);

    @SqlQuery("SELECT id FROM documents_docsize WHERE id IN (<ids>)")
    List<Long> indexedAmong(@BindList("ids") List<Long> ids);

    @SqlQuery("SELECT COUNT(*) FROM documents_docsize")
    long size();

    /**
     * How much of a board the index reflects.
     *
     * @param event the last event that the index reflects
     * @param eventAt that event's time. After a restore, the board may have another event with the same id.
     * @param scanned the last task that the first reading of the whole board has reached
     */
    record Progress(String boardId, long event, long eventAt, long scanned) {}
}
