package io.kanban.internal.process;

import io.kanban.internal.files.DraftFile;
import io.kanban.internal.files.OwnerOnly;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A small text file of named values. Its first line gives the format and version, and each other line is
 * {@code name value}. It is always replaced as a whole.
 */
public record FieldFile(Path path, String format) {
    private static final String VERSION = "1";

    /** Writes a file that only its owner can read, and that appears whole or not at all. */
    public static void replace(Path file, String text, boolean sync) throws IOException {
        try (DraftFile draft = DraftFile.ofThisProcess(file, OwnerOnly.FILE)) {
            draft.write(text, sync).publish();
        }
    }

    public void write(Map<String, String> fields, boolean sync) throws IOException {
        replace(path, text(fields), sync);
    }

    /**
     * If the disk is too full for a new file, this overwrites the old one in place. A reader may then see part of each.
     */
    public void writeEvenIfFull(Map<String, String> fields) throws IOException {
        try {
            write(fields, false);
        } catch (IOException noRoomForANewFile) {
            overwrite(fields);
        }
    }

    private void overwrite(Map<String, String> fields) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.write(text(fields).getBytes(StandardCharsets.UTF_8));
            file.setLength(file.getFilePointer());
        }
    }

    private String text(Map<String, String> fields) {
        StringBuilder text = new StringBuilder(format + " " + VERSION + "\n");
        new TreeMap<>(fields)
                .forEach((name, value) -> text.append(name)
                        .append(' ')
                        .append(value.replace("%", "%25").replace("\n", "%0A"))
                        .append('\n'));
        return text.toString();
    }

    /** Empty if there is no such file, or it is not in this format and version. */
    public Optional<Map<String, String>> read() throws IOException {
        if (!path.toFile().isFile()) {
            return Optional.empty();
        }
        String[] lines;
        try {
            lines = new String(Files.readAllBytes(path), StandardCharsets.UTF_8).split("\n", -1);
        } catch (NoSuchFileException justRemoved) {
            return Optional.empty();
        }
        if (!lines[0].equals(format + " " + VERSION)) {
            return Optional.empty();
        }
        Map<String, String> fields = new HashMap<>();
        for (int i = 1; i < lines.length; i++) {
            String[] field = lines[i].split(" ", 2);
            if (field.length == 2) {
                fields.put(field[0], field[1].replace("%0A", "\n").replace("%25", "%"));
            }
        }
        return Optional.of(fields);
    }
}
