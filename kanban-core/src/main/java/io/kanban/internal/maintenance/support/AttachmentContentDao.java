package io.kanban.internal.maintenance.support;

import java.util.List;
import java.util.Optional;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;

/** The rows of attachments, with the content that a backup stores in them. */
@RegisterConstructorMapper(AttachmentFiles.Entry.class)
interface AttachmentContentDao {
    @SqlQuery("SELECT task_id, name, sha256 FROM attachments ORDER BY task_id, name")
    List<AttachmentFiles.Entry> all();

    @SqlQuery("SELECT task_id, name, sha256 FROM attachments WHERE task_id = :taskId AND name = :name")
    Optional<AttachmentFiles.Entry> current(@BindMethods AttachmentFiles.Entry entry);

    @SqlQuery("SELECT content FROM attachments WHERE task_id = :taskId AND name = :name AND content IS NOT NULL")
    Optional<byte[]> content(@BindMethods AttachmentFiles.Entry entry);

    @SqlUpdate("UPDATE attachments SET content = :content, size = :size, sha256 = :sha256"
            + " WHERE task_id = :taskId AND name = :name")
    void embed(@BindMethods AttachmentFiles.Entry entry, byte[] content, long size);

    @SqlUpdate("UPDATE attachments SET content = NULL WHERE content IS NOT NULL")
    void clearContents();

    @SqlUpdate("DELETE FROM attachments WHERE task_id = :taskId AND name = :name")
    void delete(@BindMethods AttachmentFiles.Entry entry);
}
