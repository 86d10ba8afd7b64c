package io.kanban.internal.process;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The kernel's table of mounts. */
public final class Mounts {
    public static final Path TABLE = Path.of("/proc/self/mounts");

    private Mounts() {}

    public record Mount(String point, String type) {}

    /** In the order of mounting. */
    public static List<Mount> read(Path table) throws IOException {
        List<Mount> mounts = new ArrayList<>();
        try (InputStream in = new FileInputStream(table.toFile())) {
            for (String line : new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\n", -1)) {
                String[] fields = line.split(" ", -1);
                if (fields.length >= 3) {
                    mounts.add(new Mount(unescape(fields[1]), fields[2]));
                }
            }
        }
        return mounts;
    }

    /** The kernel escapes exactly these four. The backslash goes last, so that its result is not decoded again. */
    private static String unescape(String field) {
        return field.replace("\\040", " ")
                .replace("\\011", "\t")
                .replace("\\012", "\n")
                .replace("\\134", "\\");
    }
}
