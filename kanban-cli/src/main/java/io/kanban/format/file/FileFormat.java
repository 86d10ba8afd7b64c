package io.kanban.format.file;

import io.kanban.format.field.InputErrors;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The kinds of file that can be imported. */
public enum FileFormat {
    JSONL,
    JSON,
    CSV,
    YAML,
    LINES,
    MARKDOWN,
    HERMES;

    private static final Pattern JSON_START = Pattern.compile("\\s*(\\{|\\[\\s*[\\[\\]{/]|\\[\\s*$|//|/\\*)");
    private static final Pattern PIPELINE_IN_BRACES =
            Pattern.compile("\\s*\\{\\s*\"?(params|defaults|tasks)\"?\\s*:\\s*\\{");
    private static final Pattern PIPELINE_SECTION = Pattern.compile(
            "(?m)^(params|defaults|tasks|jobs):[ \\t]*+(\\{|(#.*+)?(\\R++#.*+){0,100}+\\R++[ \\t]++\\S)");

    /** The format with this name, in any case. */
    public static FileFormat parse(String name) {
        for (FileFormat format : values()) {
            if (format.name().equalsIgnoreCase(name)) {
                return format;
            }
        }
        throw InputErrors.badValue(
                "--format", name, "is not a format", "Use yaml, jsonl, json, csv, lines, markdown or hermes.");
    }

    /**
     * What a text looks like. It is never {@link #LINES}, because any text would pass for that, and would then be run.
     *
     * @param start the beginning of the text
     */
    static FileFormat of(String fileName, String start) {
        String name = fileName.toLowerCase(Locale.ROOT);
        if (PIPELINE_IN_BRACES.matcher(start).lookingAt()) {
            return YAML;
        }
        if (JSON_START.matcher(start).lookingAt() || name.matches("(?s).*\\.(json|jsonl|ndjson)")) {
            return JSON;
        }
        if (name.matches("(?s).*\\.ya?ml")) {
            return CsvLayout.startsWithHeader(start) ? CSV : YAML;
        }
        if (name.matches("(?s).*\\.[ct]sv")) {
            return CSV;
        }
        if (!name.endsWith(".md") && isAboveAnyHeader(PIPELINE_SECTION, start)) {
            return YAML;
        }
        return isAboveAnyHeader(ChecklistCards.ITEM, start) ? MARKDOWN : CSV;
    }

    /** A table's cell may hold a piece of YAML or a checklist, but then the table's header comes first. */
    private static boolean isAboveAnyHeader(Pattern sign, String start) {
        Matcher found = sign.matcher(start);
        return found.find()
                && !CsvLayout.hasHeader(start.substring(0, found.start()).replaceAll("(?m)^#+ .*", ""));
    }
}
