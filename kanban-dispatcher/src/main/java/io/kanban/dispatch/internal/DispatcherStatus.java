package io.kanban.dispatch.internal;

import io.kanban.dispatch.internal.support.Monotonic;
import io.kanban.internal.process.FieldFile;
import io.kanban.internal.process.LockStatus;
import io.kanban.internal.text.Durations;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What this host's dispatcher says of itself. It is a file, so that it can be read when the board cannot.
 *
 * @param instance random, and new at each start
 * @param lanes empty for all
 * @param lastPassMillis by {@link Monotonic}
 * @param reported its own account of what is wrong
 */
public record DispatcherStatus(
        String instance,
        long pid,
        boolean stopping,
        int workers,
        int running,
        List<String> lanes,
        @Nullable String batch,
        Instant startedAt,
        long lastPassMillis,
        @Nullable String reported) {

    private static final Duration RECENT = Duration.ofSeconds(45);

    /** Empty unless the process that holds the lock wrote it. */
    public static Optional<DispatcherStatus> read(Path stateDirectory, LockStatus lock) throws IOException {
        if (!lock.isHeld()) {
            return Optional.empty();
        }
        try {
            return file(stateDirectory)
                    .read()
                    .map(DispatcherStatus::of)
                    .filter(status -> lock.pid().equals(OptionalLong.of(status.pid)));
        } catch (NumberFormatException garbled) {
            return Optional.empty();
        }
    }

    public Duration sinceLastPass() {
        return Duration.ofMillis(Math.max(0, Monotonic.now() - lastPassMillis));
    }

    /** Its own report, or that it has made no recent pass. */
    public Optional<String> problem() {
        Duration silence = sinceLastPass();
        return reported == null && silence.compareTo(RECENT) > 0
                ? Optional.of("it has made no pass for " + Durations.roughly(silence))
                : Optional.ofNullable(reported);
    }

    static FieldFile file(Path stateDirectory) {
        return new FieldFile(stateDirectory.resolve("dispatcher.status"), "kanban-status");
    }

    Map<String, String> fields() {
        Map<String, String> fields = new HashMap<>();
        fields.put("instance", instance);
        fields.put("pid", Long.toString(pid));
        fields.put("state", stopping ? "stopping" : "running");
        fields.put("workers", Integer.toString(workers));
        fields.put("running", Integer.toString(running));
        fields.put("lanes", String.join("\n", lanes));
        fields.put("batch", Objects.requireNonNullElse(batch, ""));
        fields.put("started", Long.toString(startedAt.toEpochMilli()));
        fields.put("last-pass", Long.toString(lastPassMillis));
        fields.put("problem", Objects.requireNonNullElse(reported, ""));
        return fields;
    }

    private static DispatcherStatus of(Map<String, String> fields) {
        Function<String, String> field = name -> fields.getOrDefault(name, "");
        return new DispatcherStatus(
                field.apply("instance"),
                Long.parseLong(field.apply("pid")),
                field.apply("state").equals("stopping"),
                Integer.parseInt(field.apply("workers")),
                Integer.parseInt(field.apply("running")),
                field.apply("lanes").lines().toList(),
                field.apply("batch").isEmpty() ? null : field.apply("batch"),
                Instant.ofEpochMilli(Long.parseLong(field.apply("started"))),
                Long.parseLong(field.apply("last-pass")),
                field.apply("problem").isEmpty() ? null : field.apply("problem"));
    }
}
