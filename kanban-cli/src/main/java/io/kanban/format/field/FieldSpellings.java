package io.kanban.format.field;

import io.kanban.InvalidInputException;
import io.kanban.format.Suggestions;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the field that a person means by a name, and suggests one when the name is unknown. */
public final class FieldSpellings {
    private static final Pattern SEPARATORS = Pattern.compile("[\\s\\p{Z}\\p{Cf}_-]+");
    private static final Map<String, RowField> BY_LETTERS =
            RowField.ALL.stream().collect(Collectors.toMap(field -> letters(field.toString()), field -> field));

    /** What other tools call our fields. These are suggested and never assumed. */
    private static final Map<String, List<String>> ALSO_KNOWN_AS = Map.of(
            "title",
            List.of("name", "task", "summary", "subject"),
            "body",
            List.of("description", "notes", "details"),
            "labels",
            List.of("tag", "tags"),
            "lane",
            List.of("queue", "assignee"),
            "after",
            List.of("parent", "parents", "dependson", "depends", "deps", "dependencies", "needs"),
            "shell",
            List.of("cmd"),
            "run",
            List.of("script", "bash", "steps"),
            "status",
            List.of("state"),
            "max_attempts",
            List.of("retries", "maxretries"),
            "not_before",
            List.of("start", "startdate", "runat"));

    private FieldSpellings() {}

    /** The field that a person means by "Max Attempts", "max-attempts" or "maxAttempts". */
    public static @Nullable RowField find(String name) {
        RowField exact = RowField.named(name);
        return exact != null ? exact : BY_LETTERS.get(letters(name));
    }

    /** The error for a name that is not among {@code allowed}; {@code noun} is "field" or "column". */
    public static InvalidInputException unknown(String noun, String name, Collection<RowField> allowed) {
        return unknownName(noun, name, allowed.stream().map(RowField::toString).toList());
    }

    /** The same, for a reader that also takes names that are not fields. */
    public static InvalidInputException unknownName(String noun, String name, List<String> names) {
        String guess = names.stream()
                .filter(field -> ALSO_KNOWN_AS.getOrDefault(field, List.of()).contains(letters(name)))
                .findFirst()
                .map(field -> "; did you mean " + field + "?")
                .orElseGet(() -> Suggestions.suggestion(name.strip().toLowerCase(Locale.ROOT), names));
        return InputErrors.invalid(
                "unknown " + noun + " " + InputErrors.quoted(name) + guess,
                "The " + noun + "s are: " + String.join(", ", names) + ".");
    }

    /** The name in lower case, without spaces, hyphens or underscores. */
    public static String letters(String name) {
        return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
