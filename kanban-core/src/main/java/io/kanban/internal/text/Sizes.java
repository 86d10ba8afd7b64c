package io.kanban.internal.text;

import java.util.Locale;

/** Numbers of bytes as people read them: {@code 512 B}, {@code 3.4 MiB}. */
public final class Sizes {
    private Sizes() {}

    public static String format(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int unit = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %ciB", (double) bytes / (1L << (unit * 10)), " KMGTPE".charAt(unit));
    }
}
