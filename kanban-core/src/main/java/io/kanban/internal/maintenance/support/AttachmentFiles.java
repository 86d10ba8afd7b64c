package io.kanban.internal.maintenance.support;

import io.kanban.internal.files.FileSync;
import io.kanban.internal.files.Sha256;
import io.kanban.internal.spi.BoardLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The content of attachments, which a file board keeps beside its database. */
public final class AttachmentFiles {

    private AttachmentFiles() {}

    public record Entry(long taskId, String name, String sha256) {
        @Override
        public String toString() {
            return taskId + "/" + name;
        }
    }

    public static List<Entry> all(Handle handle) {
        return dao(handle).all();
    }

    /** Empty if the file is missing, unreadable or not what was stored. */
    public static Optional<byte[]> read(BoardLocation boardLocation, Entry entry) {
        try {
            return entry.sha256().matches("[0-9a-f]{64}")
                    ? Optional.of(Files.readAllBytes(boardLocation.attachmentFile(entry.taskId(), entry.sha256())))
                            .filter(content -> matches(entry, content))
                    : Optional.empty();
        } catch (IOException lost) {
            return Optional.empty();
        }
    }

    /** The content that a backup holds in the row itself, if it is there and intact. */
    public static Optional<byte[]> embedded(Handle handle, Entry entry) {
        return dao(handle).content(entry).filter(content -> matches(entry, content));
    }

    /** The attachment as the board has it now; it may have been replaced or removed since it was listed. */
    public static Optional<Entry> current(Handle handle, Entry entry) {
        return dao(handle).current(entry);
    }

    public static void delete(Handle handle, Entry entry) {
        dao(handle).delete(entry);
    }

    /** Stores the content in the attachment's row, as a backup does. */
    public static void embed(Handle handle, Entry entry, byte[] content) {
        dao(handle).embed(entry, content, content.length);
    }

    /**
     * Writes the files of a new board's attachments, taking the content from its rows or else from another board. An
     * attachment whose content is in neither is deleted, and returned.
     */
    public static List<Entry> unpack(Handle handle, BoardLocation to, @Nullable BoardLocation from) {
        List<Entry> lost = new ArrayList<>();
        try {
            for (Entry entry : all(handle)) {
                Optional<byte[]> content =
                        embedded(handle, entry).or(() -> from == null ? Optional.empty() : read(from, entry));
                if (content.isPresent()) {
                    FileOperations.writeDurably(to.attachmentFile(entry.taskId(), entry.sha256()), content.get());
                } else {
                    lost.add(entry);
                    delete(handle, entry);
                }
            }
            FileSync.sync(FileOperations.createPrivateDirectories(to.attachments()));
        } catch (IOException failed) {
            throw FileOperations.explain("write an attachment", failed);
        }
        dao(handle).clearContents();
        return lost;
    }

    private static boolean matches(Entry entry, byte[] content) {
        return Sha256.hex(content).equals(entry.sha256());
    }

    private static AttachmentContentDao dao(Handle handle) {
        return handle.attach(AttachmentContentDao.class);
    }
}
