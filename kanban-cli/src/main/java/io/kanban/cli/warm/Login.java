package io.kanban.cli.warm;

import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.spi.LoginFiles;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a dispatcher has connected to PostgreSQL. A caller may use those connections only if it would make the same: its
 * URL and variables are, to the letter, the dispatcher's own or those that the dispatcher gives its workers, and the files
 * that they lead to have not changed. No file is opened to tell, since a caller could name one of the dispatcher's locks.
 */
final class Login {
    private static final Pattern FILE_PARAMETER =
            Pattern.compile("[?&](?:" + String.join("|", LoginFiles.PARAMETERS) + ")=([^&]+)");

    private final String url;
    private final Map<String, String> variables;
    private final String workersUrl;
    private final Map<String, String> workersVariables;
    private final List<Path> files;
    private final List<Object> versions;

    Login(String url, Map<String, String> environment, BoardLocation board) {
        this.url = url;
        variables = relevant(environment);
        workersUrl = board.location();
        workersVariables = new HashMap<>(variables);
        workersVariables.remove("PGPASSWORD");
        workersVariables.remove("KANBAN_PASSFILE");
        if (board.password() != null) {
            workersVariables.put("KANBAN_PASSFILE", board.passfile().toString());
        }
        files = filesOf(url, variables);
        versions = versionsOfFiles();
    }

    boolean isSameAs(String callersUrl, Map<String, String> environment) {
        Map<String, String> callers = relevant(environment);
        return ((callersUrl.equals(url) && callers.equals(variables))
                        || (callersUrl.equals(workersUrl) && callers.equals(workersVariables)))
                // A relative path means another file in the caller's directory.
                && files.stream().allMatch(Path::isAbsolute)
                && versionsOfFiles().equals(versions);
    }

    private static Map<String, String> relevant(Map<String, String> environment) {
        Map<String, String> chosen = new HashMap<>();
        environment.forEach((name, value) -> {
            if (!value.isEmpty()
                    && (name.startsWith("PG") || name.equals("HOME") || LoginFiles.VARIABLES.contains(name))) {
                chosen.put(name, value);
            }
        });
        return chosen;
    }

    private static List<Path> filesOf(String url, Map<String, String> variables) {
        return Stream.of(
                        FILE_PARAMETER
                                .matcher(url)
                                .results()
                                .map(found ->
                                        URLDecoder.decode(found.group(1).replace("+", "%2B"), StandardCharsets.UTF_8)),
                        LoginFiles.VARIABLES.stream().flatMap(name -> Stream.ofNullable(variables.get(name))),
                        new LoginFiles(variables).defaults().stream().map(Path::toString))
                .flatMap(names -> names)
                // As a root certificate, this word stands for the system's own.
                .filter(name -> !name.equals("system"))
                .map(Path::of)
                .toList();
    }

    private List<Object> versionsOfFiles() {
        List<Object> found = new ArrayList<>();
        for (Path file : files) {
            try {
                found.add(file.toFile().exists() ? Files.readAttributes(file, "unix:ino,size,ctime") : "missing");
            } catch (IOException unreadable) {
                found.add("unreadable");
            }
        }
        return found;
    }
}
