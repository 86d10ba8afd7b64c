package io.kanban.internal.store.postgres.settings;

import io.kanban.internal.spi.LoginFiles;
import io.kanban.internal.text.Checks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** libpq's connection service file. No error quotes a line of it, since it may hold passwords. */
final class ServiceFile {
    private static final int MOST_BYTES = 1 << 20;

    private ServiceFile() {}

    /** The user's file is searched first, then the system's. */
    static Map<String, String> settingsOf(String service, Map<String, String> environment) {
        return new LoginFiles(environment)
                .services().stream()
                        .filter(Files::isRegularFile)
                        .flatMap(file -> section(file, service).stream())
                        .findFirst()
                        .orElseThrow(() -> Checks.invalid(
                                "service, or else PGSERVICE, names a service that no service file defines"));
    }

    private static Optional<Map<String, String>> section(Path file, String service) {
        List<String> lines = lines(file);
        int start = lines.indexOf("[" + service + "]");
        if (start < 0) {
            return Optional.empty();
        }
        Map<String, String> settings = new HashMap<>();
        for (int i = start + 1; i < lines.size() && !lines.get(i).startsWith("["); i++) {
            String[] pair = lines.get(i).split("=", 2);
            if (pair.length == 2
                    && UrlSettings.isKnown(pair[0])
                    && !List.of("service", "schema").contains(pair[0])) {
                settings.putIfAbsent(pair[0], pair[1]);
            } else if (!lines.get(i).isEmpty() && !lines.get(i).startsWith("#")) {
                throw Checks.invalid("line " + (i + 1) + " of " + file + " is not a setting that a service may have");
            }
        }
        return Optional.of(settings);
    }

    private static List<String> lines(Path file) {
        try {
            if (Files.size(file) > MOST_BYTES) {
                throw Checks.invalid("the service file " + file + " is larger than 1 MiB");
            }
            return Files.readAllLines(file).stream().map(String::strip).toList();
        } catch (IOException unreadable) {
            throw Checks.invalid("the service file " + file + " cannot be read as UTF-8 text");
        }
    }
}
