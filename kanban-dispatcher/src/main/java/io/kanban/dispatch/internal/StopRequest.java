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

/** How {@code kanban stop} reaches a dispatcher. A signal could not say how to stop, and would end an embedding JVM. */
public final class StopRequest {
    private final FieldFile file;
    private final String instance;
    private Map<String, String> received = Map.of();

    /** The receiving end, for one thread of the dispatcher with this instance. */
    StopRequest(Path stateDirectory, String instance) {
        this.file = file(stateDirectory);
        this.instance = instance;
    }

    /** Addressed to one dispatcher, so that a request that it never read does not stop its successor. */
    public static void send(Path stateDirectory, DispatcherStatus dispatcher, StopMode mode) throws IOException {
        file(stateDirectory)
                .writeEvenIfFull(Map.of(
                        "instance", dispatcher.instance(), "mode", mode.name().toLowerCase(Locale.ROOT)));
    }

    /** A new request for this dispatcher, if there is one. It keeps the file in being, so that a full disk has room for one. */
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

    /** It appends, so that it cannot undo a request that arrives meanwhile. Readers skip an empty line. */
    private void reserve() throws IOException {
        if (file.path().toFile().length() == 0) {
            Files.write(file.path(), new byte[] {'\n'}, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
    }

    private static FieldFile file(Path stateDirectory) {
        return new FieldFile(stateDirectory.resolve("dispatcher.stop"), "kanban-stop");
    }
}
