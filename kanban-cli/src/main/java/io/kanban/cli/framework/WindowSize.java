package io.kanban.cli.framework;

import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** A terminal's size: what {@code COLUMNS} and {@code LINES} say, else what {@code stty size} printed. */
public record WindowSize(Map<String, String> environment, Supplier<String> sttySize) {
    private static final Pattern SIZE = Pattern.compile("[1-9][0-9]{0,3}");

    public int width() {
        return size("COLUMNS", 1, Terminal.NONE.width());
    }

    public int height() {
        return size("LINES", 0, Terminal.NONE.height());
    }

    private int size(String variable, int field, int fallback) {
        String given = environment.get(variable);
        if (given != null && SIZE.matcher(given).matches()) {
            return Integer.parseInt(given);
        }
        String[] fields = sttySize.get().strip().split(" ", -1);
        return fields.length == 2 && SIZE.matcher(fields[field]).matches() ? Integer.parseInt(fields[field]) : fallback;
    }
}
