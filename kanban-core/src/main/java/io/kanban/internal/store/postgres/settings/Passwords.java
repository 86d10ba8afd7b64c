package io.kanban.internal.store.postgres.settings;

import io.kanban.BoardUnusableException;
import io.kanban.internal.model.Variables;
import io.kanban.internal.spi.LoginFiles;
import io.kanban.internal.store.BoardAddress;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Finds the password for a URL, in the board's environment and never in the process's. */
public final class Passwords {
    private Passwords() {}

    /** By host, for those that have one. Only the password file can give them different ones. */
    public static Map<String, String> find(ServerUrl url, Map<String, String> environment, Consumer<String> notices) {
        Optional<String> common = Optional.ofNullable(url.password())
                .or(() -> fromDispatcher(url, environment))
                .or(() -> Variables.find(environment, "PGPASSWORD"));
        List<List<String>> entries = common.isPresent()
                ? List.of()
                : passwordFile(url, environment)
                        .map(file -> entries(file, notices))
                        .orElse(List.of());
        Map<String, String> passwords = new HashMap<>();
        for (String host : url.hosts()) {
            common.or(() -> entries.stream()
                            .filter(fields -> fits(fields, host, url))
                            .map(fields -> fields.get(4))
                            .findFirst())
                    .ifPresent(password -> passwords.put(host, password));
        }
        return passwords;
    }

    /** The password that a dispatcher gave this worker. It is used only for the dispatcher's own server and user. */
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

    private static Optional<Path> passwordFile(ServerUrl url, Map<String, String> environment) {
        return url.settings()
                .get("passfile")
                .map(Path::of)
                .or(() -> new LoginFiles(environment).passwords())
                .filter(Files::isRegularFile);
    }

    private static List<List<String>> entries(Path file, Consumer<String> notices) {
        try {
            for (PosixFilePermission permission : Files.getPosixFilePermissions(file)) {
                if (!permission.name().startsWith("OWNER_")) {
                    notices.accept(file + " is ignored, because others have access to it; run chmod 600 on it");
                    return List.of();
                }
            }
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(Passwords::fields)
                    .filter(fields -> fields.size() >= 5)
                    .toList();
        } catch (IOException unreadable) {
            notices.accept(file + " is ignored, because it cannot be read");
            return List.of();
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
