package io.kanban.it.compatibility;

import io.kanban.it.Io;
import io.kanban.it.Result;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Finds a build's flags by reading its help, and its exit codes and JSON fields by running {@code commands.txt}. */
final class CommandSurface {
    private static final JsonMapper JSON = new JsonMapper();
    private static final Pattern SUBCOMMAND = Pattern.compile("^ {2}([a-z][a-z-]*) {2,}\\S");
    private static final Pattern OPTION = Pattern.compile("^ {2}(-[\\w-]+(?:, -[\\w-]+)*)( [^ ])?");
    private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");

    private final Function<List<String>, Result> kanban;
    private final Surface surface;

    CommandSurface(Function<List<String>, Result> kanban, Surface surface) {
        this.kanban = kanban;
        this.surface = surface;
    }

    void addFlags(List<String> command) {
        List<String> call = new ArrayList<>(command);
        call.add("--help");
        String subject = "flags " + String.join(" ", command);
        boolean listsCommands = command.isEmpty();
        for (String line : kanban.apply(call).expect(0).lines()) {
            if (!command.isEmpty() && !line.startsWith(" ")) {
                listsCommands = line.equals("Commands:");
            }
            Matcher option = OPTION.matcher(line);
            Matcher subcommand = SUBCOMMAND.matcher(line);
            if (option.find()) {
                for (String name : option.group(1).split(", ", -1)) {
                    surface.add(subject.strip(), option.group(2) == null ? name : name + "=");
                }
            } else if (listsCommands && subcommand.find()) {
                List<String> longer = new ArrayList<>(command);
                longer.add(subcommand.group(1));
                addFlags(longer);
            }
        }
    }

    void addAnswers() {
        String script = new String(
                Io.get(() ->
                        CommandSurface.class.getResourceAsStream("commands.txt").readAllBytes()),
                StandardCharsets.UTF_8);
        String token = "";
        for (String line :
                script.lines().filter(line -> line.matches("[a-z-].*")).toList()) {
            List<String> call = new ArrayList<>(List.of("--json"));
            WORD.matcher(line.replace("$TOKEN", token))
                    .results()
                    .forEach(word -> call.add(word.group(1) != null ? word.group(1) : word.group(2)));
            Result result = kanban.apply(call);
            String subject = "kanban " + line;
            surface.add(subject, "exit=" + result.exit());
            for (JsonNode value : JSON.readerFor(JsonNode.class)
                    .<JsonNode>readValues(JSON.createParser(result.out()))
                    .readAll()) {
                addFields(subject, "", value);
                token = value.path("token").asString(token);
            }
            result.err()
                    .lines()
                    .filter(error -> error.startsWith("{\"error\""))
                    .forEach(error -> surface.add(
                            subject,
                            "error=" + JSON.readTree(error).at("/error/code").asString()));
        }
    }

    /** A null says only that the field is there, so a later release may fill it. */
    private void addFields(String subject, String path, JsonNode value) {
        if (value.isObject()) {
            value.properties().forEach(field -> {
                surface.add(subject, path + "." + field.getKey());
                addFields(subject, path + "." + field.getKey(), field.getValue());
            });
        } else if (value.isArray()) {
            value.forEach(item -> addFields(subject, path + "[]", item));
        } else if (!value.isNull()) {
            surface.add(subject, path + ":" + (value.isString() ? "string" : value.isNumber() ? "number" : "boolean"));
        }
    }
}
