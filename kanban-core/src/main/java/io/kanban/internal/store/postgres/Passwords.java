package io.kanban.internal.store.postgres;

import io.kanban.BoardUnusableException;
import io.kanban.internal.store.BoardAddress;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Finds the password for a URL, in the board's environment and never in the process's. */
final class Passwords {
    private Passwords() {}

    static Optional<String> find(ServerUrl url, Map<String, String> environment, Consumer<String> notices) {
        return Optional.ofNullable(url.password())
                .filter(password -> !password.isEmpty())
                .or(() -> fromDispatcher(url, environment))
                .or(() -> ServerUrl.variable(environment, "PGPASSWORD"))
                .or(() -> passwordFile(environment).flatMap(file -> fromPasswordFile(file, url, notices)));
    }

    /** It goes only to the server that it was meant for, whatever other boards a worker opens. */
    private static Optional<String> fromDispatcher(ServerUrl url, Map<String, String> environment) {
        String file = environment.getOrDefault("KANBAN_PASSFILE", "");
        String board = environment.getOrDefault("KANBAN_BOARD", "");
        if (file.isEmpty() || (BoardAddress.isUrl(board) && !sameLogin(url, new ServerUrl(board, environment)))) {
            return Optional.empty();
        }
        try {
            String text = Files.readString(Path.of(file));
            return Optional.of(text.endsWith("\n") ? text.substring(0, text.length() - 1) : text);
        } catch (IOException unreadable) {
            throw new BoardUnusableException(
                    "no_password", "KANBAN_PASSFILE names " + file + ", which cannot be read", null, unreadable);
        }
    }

    private static boolean sameLogin(ServerUrl one, ServerUrl other) {
        return one.hosts().equals(other.hosts()) && one.user().equals(other.user());
    }

    private static Optional<Path> passwordFile(Map<String, String> environment) {
        return ServerUrl.variable(environment, "PGPASSFILE")
                .map(Path::of)
                .or(() -> ServerUrl.variable(environment, "HOME").map(home -> Path.of(home, ".pgpass")))
                .filter(Files::isRegularFile);
    }

    private static Optional<String> fromPasswordFile(Path file, ServerUrl url, Consumer<String> notices) {
        try {
            for (PosixFilePermission permission : Files.getPosixFilePermissions(file)) {
                if (!permission.name().startsWith("OWNER_")) {
                    notices.accept(file + " is ignored, because others have access to it; run chmod 600 on it");
                    return Optional.empty();
                }
            }
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(Passwords::fields)
                    .filter(fields -> fields.size() >= 5 && url.hosts().stream().anyMatch(at -> fits(fields, at, url)))
                    .map(fields -> fields.get(4))
                    .findFirst();
        } catch (IOException unreadable) {
            notices.accept(file + " is ignored, because it cannot be read");
            return Optional.empty();
        }
    }

    private static boolean fits(List<String> fields, String address, ServerUrl url) {
        int colon = address.lastIndexOf(':');
        String host = address.substring(0, colon).replace("[", "").replace("]", "");
        List<String> wanted = List.of(host, address.substring(colon + 1), url.database(), url.user());
        return IntStream.range(0, wanted.size())
                .allMatch(i -> fields.get(i).equals("*") || fields.get(i).equals(wanted.get(i)));
    }

    private static List<String> fields(String line) {
        List<String> fields = new ArrayList<>();
        StringBuilder field = new StringBuilder();
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (c == ':') {
                fields.add(field.toString());
                field.setLength(0);
            } else {
                field.append(c == '\\' && i + 1 < line.length() ? line.charAt(++i) : c);
            }
        }
        fields.add(field.toString());
        return fields;
    }
}
