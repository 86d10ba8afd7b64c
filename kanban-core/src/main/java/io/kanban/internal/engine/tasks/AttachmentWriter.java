package io.kanban.internal.engine.tasks;

import io.kanban.Attachment;
import io.kanban.BoardDamagedException;
import io.kanban.NotFoundException;
import io.kanban.TryLaterException;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.Tokens;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.files.DraftFile;
import io.kanban.internal.files.FileSync;
import io.kanban.internal.files.Sha256;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.store.dao.AttachmentDao;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Stores one attachment. On a file board the file is synced before the row is written, so that a crash cannot leave a
 * row without its file.
 */
public final class AttachmentWriter {
    private final BoardLocation boardLocation;
    private final long taskId;
    private final String name;
    private final byte[] content;
    private final String sha256;

    public AttachmentWriter(BoardLocation boardLocation, long taskId, String name, byte[] content) {
        if (Checks.name("attachment name", name).contains("/") || name.equals(".") || name.equals("..")) {
            throw Checks.invalid("attachment name '" + name + "' must be a plain file name");
        }
        if (content.length > Checks.MAX_ATTACHMENT_BYTES) {
            throw Checks.invalid("attachment " + name + " is " + content.length + " bytes; the limit is 25 MiB");
        }
        this.boardLocation = boardLocation;
        this.taskId = taskId;
        this.name = name;
        this.content = content;
        sha256 = Sha256.hex(content);
    }

    public static List<Attachment> list(ReadContext context, long taskId) {
        context.requireTask(taskId);
        return dao(context).ofTask(taskId).stream()
                .map(row -> view(context.boardLocation(), row))
                .toList();
    }

    public static byte[] content(ReadContext context, long taskId, String name) {
        Attachment attachment = list(context, taskId).stream()
                .filter(candidate -> candidate.name().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new NotFoundException("no_attachment", "task " + taskId + " has no attachment " + name, null));
        try {
            Optional<Path> file = attachment.path();
            byte[] content = file.isPresent()
                    ? Files.readAllBytes(file.get())
                    : dao(context).content(taskId, name).orElse(new byte[0]);
            if (!Sha256.hex(content).equals(attachment.sha256())) {
                throw new IOException("its content has changed");
            }
            return content;
        } catch (IOException unreadable) {
            String cause = unreadable instanceof NoSuchFileException ? "its file is missing" : unreadable.getMessage();
            throw new BoardDamagedException(
                    "attachment_unreadable",
                    "attachment " + name + " of task " + taskId + " cannot be read: " + cause,
                    "Attach it again, or restore a backup.",
                    unreadable);
        }
    }

    public void writeFile() {
        if (boardLocation.spansHosts()) {
            return;
        }
        Path file = boardLocation.attachmentFile(taskId, sha256);
        boolean begun = false;
        try {
            Path directory = Files.createDirectories(boardLocation.attachments().resolve(Long.toString(taskId)));
            try (DraftFile draft = DraftFile.named(file, Tokens.next() + ".partial")) {
                begun = true;
                draft.write(content, true).publish();
            }
            FileSync.sync(directory);
            FileSync.sync(boardLocation.attachments());
        } catch (IOException failed) {
            throw new TryLaterException(
                    "attachment_not_stored",
                    "attachment " + name + " could not be stored" + (begun ? " in full: " : ": ") + failed.getMessage(),
                    "Check the free space and the permissions of " + boardLocation.attachments() + ".",
                    failed);
        }
    }

    public Attachment record(WriteContext write, String author, long at) {
        AttachmentDao.Row row = new AttachmentDao.Row(taskId, name, content.length, sha256, author, at);
        dao(write).save(row);
        storeContent(write);
        return view(boardLocation, row);
    }

    public void storeContent(WriteContext write) {
        if (boardLocation.spansHosts()) {
            dao(write).storeContent(taskId, name, content);
        }
    }

    private static AttachmentDao dao(ReadContext context) {
        return context.transaction.dao(AttachmentDao.class);
    }

    private static Attachment view(BoardLocation boardLocation, AttachmentDao.Row row) {
        Optional<Path> path = boardLocation.spansHosts()
                ? Optional.empty()
                : Optional.of(boardLocation.attachmentFile(row.taskId(), row.sha256()));
        return new View(
                row.taskId(),
                row.name(),
                row.size(),
                row.sha256(),
                row.author(),
                Instant.ofEpochMilli(row.createdAt()),
                path);
    }

    private record View(
            long taskId, String name, long size, String sha256, String author, Instant createdAt, Optional<Path> path)
            implements Attachment {}
}
