package io.kanban.internal.model;

import io.kanban.internal.text.Checks;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The environment variables that a task's builder collects, up to a limit on their number and one on their size. */
public final class Variables {
    private static final int MOST = 1_000;
    private static final long MOST_BYTES = 2 << 20;

    private final Map<String, String> values;
    private final int allowed;
    private final long allowedBytes;
    private long bytes;

    /** @param stored may be over a limit, since release 1 had none; then it can change, but not grow */
    public Variables(Map<String, String> stored) {
        values = new TreeMap<>(stored);
        for (Map.Entry<String, String> variable : stored.entrySet()) {
            bytes += size(variable.getKey(), variable.getValue());
        }
        allowed = Math.max(MOST, stored.size());
        allowedBytes = Math.max(MOST_BYTES, bytes);
    }

    /** Null removes the variable. */
    public void set(String name, @Nullable String value) {
        String old = values.get(Checks.envName(name));
        long after = bytes - size(name, old) + size(name, value == null ? null : Checks.text("env " + name, value));
        if (value != null && old == null && values.size() >= allowed) {
            throw Checks.invalid("a task's env may have at most 1,000 variables");
        }
        if (after > allowedBytes) {
            throw Checks.invalid("a task's env would be " + after + " bytes in all; the limit is 2 MiB");
        }
        values.compute(name, (same, before) -> value);
        bytes = after;
    }

    public void clear() {
        values.clear();
        bytes = 0;
    }

    public Map<String, String> toMap() {
        return values.isEmpty() ? Map.of() : Collections.unmodifiableMap(new TreeMap<>(values));
    }

    private static long size(String name, @Nullable String value) {
        return value == null ? 0 : (long) name.length() + value.getBytes(StandardCharsets.UTF_8).length;
    }

    /** A variable that is set to nothing counts as unset. */
    public static Optional<String> find(Map<String, String> environment, String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }
}
