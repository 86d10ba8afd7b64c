package io.kanban.internal.maintenance.support;

import io.kanban.internal.files.FileSync;
import io.kanban.internal.files.Sha256;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.store.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The content of attachments, which a file board keeps beside its database. */
public final class AttachmentFiles {
    private static final String COLUMNS = "SELECT task_id, name, sha256 FROM attachments";

    private AttachmentFiles() {}

    public record Entry(long taskId, String name, String sha256) {
        @Override
        public String toString() {
            return taskId + "/" + name;
        }
    }

    public static List<Entry> all(Sql sql) {
        return sql.list(COLUMNS + " ORDER BY task_id, name", AttachmentFiles::entry);
    }

    /** Empty if the file is missing, unreadable or not what was stored. */
    public static Optional<byte[]> read(BoardLocation site, Entry entry) {
        try {
            return entry.sha256().matches("[0-9a-f]{64}")
                    ? Optional.of(Files.readAllBytes(site.attachmentFile(entry.taskId(), entry.sha256())))
                            .filter(content -> matches(entry, content))
                    : Optional.empty();
        } catch (IOException lost) {
            return Optional.empty();
        }
    }

    /** The content that a backup holds in the row itself, if it is there and intact. */
    public static Optional<byte[]> embedded(Sql sql, Entry entry) {
        return sql.first(
                        "SELECT content FROM attachments WHERE task_id = ? AND name = ? AND content IS NOT NULL",
                        row -> Objects.requireNonNullElse(row.getBytes(1), new byte[0]),
                        entry.taskId(),
                        entry.name())
                .filter(content -> matches(entry, content));
    }

    /** The attachment as the board has it now; it may have been replaced or removed since it was listed. */
    public static Optional<Entry> current(Sql sql, Entry entry) {
        return sql.first(
                COLUMNS + " WHERE task_id = ? AND name = ?", AttachmentFiles::entry, entry.taskId(), entry.name());
    }

    public static void delete(Sql sql, Entry entry) {
        sql.update("DELETE FROM attachments WHERE task_id = ? AND name = ?", entry.taskId(), entry.name());
    }

    /** Gives a new board the files of its attachments, from its rows or another board. Drops and returns the rest. */
    public static List<Entry> unpack(Sql sql, BoardLocation to, @Nullable BoardLocation from) {
        List<Entry> lost = new ArrayList<>();
        try {
            for (Entry entry : all(sql)) {
                Optional<byte[]> content =
                        embedded(sql, entry).or(() -> from == null ? Optional.empty() : read(from, entry));
                if (content.isPresent()) {
                    FileOperations.writeDurably(to.attachmentFile(entry.taskId(), entry.sha256()), content.get());
                } else {
                    lost.add(entry);
                    delete(sql, entry);
                }
            }
            FileSync.sync(FileOperations.createPrivateDirectories(to.attachments()));
        } catch (IOException failed) {
            throw FileOperations.explain("write an attachment", failed);
        }
        sql.update("UPDATE attachments SET content = NULL WHERE content IS NOT NULL");
        return lost;
    }

    private static boolean matches(Entry entry, byte[] content) {
        return Sha256.hex(content).equals(entry.sha256());
    }

    private static Entry entry(ResultSet row) throws SQLException {
        return new Entry(row.getLong(1), row.getString(2), row.getString(3));
    }
}
