package io.kanban.dispatch.internal;

import io.kanban.internal.process.FieldFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** How {@code kanban stop} reaches a dispatcher. A signal could not say how to stop, and would end an embedding JVM. */
public final class StopRequest {
    private StopRequest() {}

    /** Addressed to one dispatcher, so that a request that it never read does not stop its successor. */
    public static void send(Path stateDirectory, DispatcherStatus dispatcher, StopMode mode) throws IOException {
        file(stateDirectory)
                .write(
                        Map.of(
                                "instance",
                                dispatcher.instance(),
                                "mode",
                                mode.name().toLowerCase(Locale.ROOT)),
                        false);
    }

    /** Takes the request for this dispatcher, if there is one. */
    static Optional<StopMode> receive(Path stateDirectory, String instance) throws IOException {
        FieldFile file = file(stateDirectory);
        Optional<Map<String, String>> request = file.read().filter(fields -> instance.equals(fields.get("instance")));
        if (request.isEmpty()) {
            return Optional.empty();
        }
        Files.deleteIfExists(file.path());
        return Arrays.stream(StopMode.values())
                .filter(mode -> mode.name().equalsIgnoreCase(request.get().get("mode")))
                .findFirst();
    }

    private static FieldFile file(Path stateDirectory) {
        return new FieldFile(stateDirectory.resolve("dispatcher.stop"), "kanban-stop");
    }
}
