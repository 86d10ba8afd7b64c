package io.kanban.internal.maintenance.backup;

import io.kanban.internal.files.Sha256;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The line of text that ends a backup, after the database's last page, where SQLite ignores it. Its checksum covers
 * every byte before it, which the integrity check does not: that cannot see a changed letter.
 *
 * @param missing how many attachments the backup lacks
 * @param wal whether the board's journal mode was WAL
 */
record BackupTrailer(String boardId, long takenAt, long lastEvent, long missing, boolean wal) {
    static final int LENGTH = 256;

    private static final int DIGEST_LENGTH = 65;
    private static final Pattern FIELDS = Pattern.compile(
            "kanban-backup 1 (\\S+) (-?\\d{1,18}) (\\d{1,18}) (\\d{1,18}) (wal|delete) +[0-9a-f]{64}\n");

    /** Empty if the file ends in no seal. A database is whole pages, so a live one is never opened by this. */
    static Optional<BackupTrailer> read(Path file) throws IOException {
        if (!Files.isRegularFile(file) || Files.size(file) % 512 != LENGTH) {
            return Optional.empty();
        }
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            Matcher fields = FIELDS.matcher(tail(in, LENGTH));
            return fields.matches()
                    ? Optional.of(new BackupTrailer(
                            fields.group(1),
                            Long.parseLong(fields.group(2)),
                            Long.parseLong(fields.group(3)),
                            Long.parseLong(fields.group(4)),
                            fields.group(5).equals("wal")))
                    : Optional.empty();
        }
    }

    /** Whether a sealed file's bytes are those that were sealed. */
    static boolean isIntact(Path file) throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            return digest(in, in.length() - DIGEST_LENGTH).equals(tail(in, DIGEST_LENGTH));
        }
    }

    /** Leaves the database alone in the file. */
    static void remove(Path file) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.setLength(out.length() - LENGTH);
        }
    }

    /** Seals the file and syncs it. */
    void appendTo(Path file) throws IOException {
        String fields = "kanban-backup 1 " + boardId + " " + takenAt + " " + lastEvent + " " + missing
                + (wal ? " wal" : " delete");
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.seek(out.length());
            out.write((fields + " ".repeat(LENGTH - DIGEST_LENGTH - fields.length()))
                    .getBytes(StandardCharsets.US_ASCII));
            out.write(digest(out, out.length()).getBytes(StandardCharsets.US_ASCII));
            out.getFD().sync();
        }
    }

    private static String digest(RandomAccessFile file, long length) throws IOException {
        MessageDigest digest = Sha256.newDigest();
        byte[] buffer = new byte[1 << 16];
        file.seek(0);
        for (long left = length; left > 0; left -= buffer.length) {
            int count = (int) Math.min(left, buffer.length);
            file.readFully(buffer, 0, count);
            digest.update(buffer, 0, count);
        }
        return HexFormat.of().formatHex(digest.digest()) + "\n";
    }

    private static String tail(RandomAccessFile file, int length) throws IOException {
        byte[] bytes = new byte[length];
        file.seek(file.length() - length);
        file.readFully(bytes);
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }
}
