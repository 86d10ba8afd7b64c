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
 * The line of text at the end of a backup. It comes after the database's last page, where SQLite ignores it. It holds
 * a checksum of every byte before it, because SQLite's integrity check does not notice a changed letter in a value.
 *
 * @param missing how many attachments the backup lacks
 * @param wal whether the board's journal mode was WAL
 */
record BackupTrailer(String boardId, long takenAt, long lastEvent, long missing, boolean wal) {
    static final int LENGTH = 256;

    private static final int DIGEST_LENGTH = 65;
    private static final Pattern FIELDS = Pattern.compile(
            "kanban-backup 1 (\\S+) (-?\\d{1,18}) (\\d{1,18}) (\\d{1,18}) (wal|delete) +[0-9a-f]{64}\n");

    /** Empty if the file has no trailer. A live database has a length of whole pages, so this never opens one. */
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

    /** Whether the file's bytes still match the checksum in its trailer. */
    static boolean isIntact(Path file) throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            return digest(in, in.length() - DIGEST_LENGTH).equals(tail(in, DIGEST_LENGTH));
        }
    }

    /** Cuts the trailer off, which leaves a plain database. */
    static void remove(Path file) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.setLength(out.length() - LENGTH);
        }
    }

    /** Appends this trailer with its checksum, and syncs the file. */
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
