package io.kanban.internal.store.dao;

import io.kanban.Comment;
import io.kanban.internal.store.Sql;
import io.kanban.internal.store.Transaction;
import java.time.Instant;
import java.util.List;

/** Comments. */
public final class CommentTable {
    private final Sql sql;

    public CommentTable(Transaction transaction) {
        sql = transaction.sql();
    }

    public Comment insert(long taskId, String author, String text, long at) {
        List<Long> ids = sql.updateReturning(
                "INSERT INTO comments (task_id, author, created_at, text) VALUES (?, ?, ?, ?) RETURNING id",
                row -> row.getLong(1),
                taskId,
                author,
                at,
                text);
        return new Row(ids.get(0), taskId, author, text, Instant.ofEpochMilli(at));
    }

    public List<Comment> ofTask(long taskId) {
        return sql.list(
                "SELECT id, author, text, created_at FROM comments WHERE task_id = ? ORDER BY id",
                row -> new Row(
                        row.getLong(1),
                        taskId,
                        row.getString(2),
                        row.getString(3),
                        Instant.ofEpochMilli(row.getLong(4))),
                taskId);
    }

    private record Row(long id, long taskId, String author, String text, Instant createdAt) implements Comment {}
}
