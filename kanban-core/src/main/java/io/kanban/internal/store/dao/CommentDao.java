package io.kanban.internal.store.dao;

import io.kanban.Comment;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.config.RegisterRowMapper;
import org.jdbi.v3.sqlobject.statement.SqlQuery;

/** The comments on tasks. */
@RegisterRowMapper(CommentDao.CommentMapper.class)
public interface CommentDao {
    record StoredComment(long id, long taskId, String author, String text, Instant createdAt) implements Comment {}

    /** Returns the comment's id. */
    @SqlQuery("INSERT INTO comments (task_id, author, created_at, text) VALUES (:taskId, :author, :at, :text)"
            + " RETURNING id")
    long insert(long taskId, String author, String text, long at);

    @SqlQuery("SELECT id, task_id, author, text, created_at FROM comments WHERE task_id = :taskId ORDER BY id")
    List<Comment> ofTask(long taskId);

    default Comment add(long taskId, String author, String text, long at) {
        return new StoredComment(insert(taskId, author, text, at), taskId, author, text, Instant.ofEpochMilli(at));
    }

    final class CommentMapper implements RowMapper<Comment> {
        @Override
        public Comment map(ResultSet row, StatementContext context) throws SQLException {
            return new StoredComment(
                    row.getLong("id"),
                    row.getLong("task_id"),
                    row.getString("author"),
                    row.getString("text"),
                    Instant.ofEpochMilli(row.getLong("created_at")));
        }
    }
}
