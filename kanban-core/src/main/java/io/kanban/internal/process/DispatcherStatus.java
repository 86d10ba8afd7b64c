package io.kanban.internal.process;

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
 * The status that this host's dispatcher reports. It is kept in a file, so that it can be read when the board cannot.
 *
 * @param instance random, and new at each start
 * @param lanes empty for all
 * @param lastPassMillis by the machine's monotonic clock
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

    /** Reads the status file; empty unless it was written by the process that holds the lock. */
    public static Optional<DispatcherStatus> read(Path stateDirectory, LockStatus lock) throws IOException {
        return lock.isHeld() ? last(stateDirectory).filter(status -> status.holds(lock)) : Optional.empty();
    }

    /**
     * Reads the status file unchecked. Its writer may have ended, or may serve the board that this one was copied from.
     */
    public static Optional<DispatcherStatus> last(Path stateDirectory) throws IOException {
        try {
            return file(stateDirectory).read().map(DispatcherStatus::of);
        } catch (NumberFormatException garbled) {
            return Optional.empty();
        }
    }

    public boolean holds(LockStatus lock) {
        return lock.pid().equals(OptionalLong.of(pid));
    }

    public Optional<String> problem() {
        return DispatcherView.problemOf(reported, sinceLastPass());
    }

    /** In the shape of the board's list of dispatchers. */
    public DispatcherView view(Instant now) {
        return new DispatcherView(
                Processes.hostName(),
                pid,
                workers,
                lanes,
                Optional.ofNullable(batch),
                startedAt,
                now.minus(sinceLastPass()),
                problem());
    }

    private Duration sinceLastPass() {
        return Duration.ofMillis(Math.max(0, System.nanoTime() / 1_000_000 - lastPassMillis));
    }

    public static FieldFile file(Path stateDirectory) {
        return new FieldFile(stateDirectory.resolve("dispatcher.status"), "kanban-status");
    }

    public Map<String, String> fields() {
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
