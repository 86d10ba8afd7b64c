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
 * @param newFormat the format that the board gets if it has to be created
 */
public record OpenSettings(
        BoardAddress address,
        boolean create,
        @Nullable Clock clock,
        Duration patience,
        @Nullable String journalMode,
        Map<String, String> environment,
        Consumer<String> notices,
        int newFormat) {

    /** Settings with which a new board gets the newest format. */
    public OpenSettings(
            BoardAddress address,
            boolean create,
            @Nullable Clock clock,
            Duration patience,
            @Nullable String journalMode,
            Map<String, String> environment,
            Consumer<String> notices) {
        this(address, create, clock, patience, journalMode, environment, notices, Store.FORMAT);
    }

    public static Duration patienceFrom(Map<String, String> environment) {
        String text = environment.getOrDefault("KANBAN_BUSY_TIMEOUT", "");
        return text.isBlank() ? Duration.ofSeconds(30) : Durations.parse("KANBAN_BUSY_TIMEOUT", text);
    }

    /** The same settings for a board in this directory, to be created if there is none. */
    public OpenSettings forDirectory(Path directory) {
        return new OpenSettings(
                new BoardAddress.Directory(directory),
                true,
                clock,
                patience,
                journalMode,
                environment,
                notices,
                newFormat);
    }

    /** The same settings with this journal mode, unless they insist on one. */
    public OpenSettings preferring(String mode) {
        return new OpenSettings(
                address,
                create,
                clock,
                patience,
                journalMode != null ? journalMode : mode,
                environment,
                notices,
                newFormat);
    }

    /** The same settings, but a new board gets this format. */
    public OpenSettings inFormat(int format) {
        return new OpenSettings(address, create, clock, patience, journalMode, environment, notices, format);
    }

    @Override
    public String toString() {
        return address.toString(); // The environment may hold a password.
    }
}
