package io.kanban.internal.store.dao;

import java.util.List;
import java.util.Optional;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** Attachments. */
@RegisterConstructorMapper(AttachmentDao.Row.class)
public interface AttachmentDao {
    record Row(long taskId, String name, long size, String sha256, String author, long createdAt) {}

    @SqlQuery("SELECT task_id, name, size, sha256, author, created_at FROM attachments WHERE task_id = :taskId"
            + " ORDER BY created_at, name")
    List<Row> ofTask(long taskId);

    @SqlQuery("SELECT content FROM attachments WHERE task_id = :taskId AND name = :name")
    Optional<byte[]> content(long taskId, String name);

    @SqlUpdate("INSERT INTO attachments (task_id, name, size, sha256, author, created_at)"
            + " VALUES (:taskId, :name, :size, :sha256, :author, :createdAt)"
            + " ON CONFLICT (task_id, name) DO UPDATE SET size = excluded.size, sha256 = excluded.sha256,"
            + " author = excluded.author, created_at = excluded.created_at")
    void save(@BindMethods Row row);

    @SqlUpdate("UPDATE attachments SET content = :content WHERE task_id = :taskId AND name = :name")
    void storeContent(long taskId, String name, byte[] content);
}
