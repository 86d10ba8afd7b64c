package io.kanban.dispatch.internal;

import io.kanban.internal.process.DispatcherStatus;
import io.kanban.internal.process.FieldFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The file through which {@code kanban stop} reaches a dispatcher. A signal would not do: it cannot carry the stop
 * mode, and it would end an application that embeds the dispatcher.
 */
public final class StopRequest {
    private final FieldFile file;
    private final String instance;
    private Map<String, String> received = Map.of();

    /** Creates the receiver for the dispatcher with this instance id. Use it from one thread only. */
    StopRequest(Path stateDirectory, String instance) {
        this.file = file(stateDirectory);
        this.instance = instance;
    }

    /** The request names one dispatcher, so that one which is left unread does not stop the next dispatcher. */
    public static void send(Path stateDirectory, DispatcherStatus dispatcher, StopMode mode) throws IOException {
        file(stateDirectory)
                .writeEvenIfFull(Map.of(
                        "instance", dispatcher.instance(), "mode", mode.name().toLowerCase(Locale.ROOT)));
    }

    /**
     * Returns a new request for this dispatcher, if there is one. It also keeps the file in existence, so that a
     * request can be written into it even when the disk is full.
     */
    Optional<StopMode> receive() throws IOException {
        Optional<Map<String, String>> request = file.read();
        if (request.isEmpty()) {
            reserve();
            return Optional.empty();
        } else if (request.get().equals(received)
                || !instance.equals(request.get().get("instance"))) {
            return Optional.empty();
        }
        received = request.get();
        return Arrays.stream(StopMode.values())
                .filter(mode -> mode.name().equalsIgnoreCase(received.get("mode")))
                .findFirst();
    }

    void removeFile() {
        file.path().toFile().delete();
    }

    /** Appends, so that it cannot overwrite a request that arrives meanwhile. Readers skip the empty line. */
    private void reserve() throws IOException {
        if (file.path().toFile().length() == 0) {
            Files.write(file.path(), new byte[] {'\n'}, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
    }

    private static FieldFile file(Path stateDirectory) {
        return new FieldFile(stateDirectory.resolve("dispatcher.stop"), "kanban-stop");
    }
}
