package io.kanban.internal.store;

import io.kanban.internal.text.Durations;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How to open a store.
 *
 * @param clock null for the machine's time, or the server's
 * @param journalMode {@code wal} or {@code delete} to insist on it; null to let the store choose
 * @param notices takes warnings, one line each
 */
public record OpenSettings(
        BoardAddress address,
        boolean create,
        @Nullable Clock clock,
        Duration patience,
        @Nullable String journalMode,
        Map<String, String> environment,
        Consumer<String> notices) {

    public static Duration patienceFrom(Map<String, String> environment) {
        String text = environment.getOrDefault("KANBAN_BUSY_TIMEOUT", "");
        return text.isBlank() ? Duration.ofSeconds(30) : Durations.parse("KANBAN_BUSY_TIMEOUT", text);
    }

    /** The same settings for a board in this directory, to be created if there is none. */
    public OpenSettings forDirectory(Path directory) {
        return new OpenSettings(
                new BoardAddress.Directory(directory), true, clock, patience, journalMode, environment, notices);
    }

    /** The same settings with this journal mode, unless they insist on one. */
    public OpenSettings preferring(String mode) {
        return new OpenSettings(
                address, create, clock, patience, journalMode != null ? journalMode : mode, environment, notices);
    }

    @Override
    public String toString() {
        return address.toString(); // The environment may hold a password.
    }
}
