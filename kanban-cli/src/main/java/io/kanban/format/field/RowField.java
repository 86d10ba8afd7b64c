package io.kanban.format.field;

import io.kanban.InvalidInputException;
import io.kanban.format.Suggestions;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a row may hold. */
public enum RowField {
    ID,
    KEY,
    TITLE,
    BODY,
    LANE,
    STATUS,
    PRIORITY,
    LABELS,
    BATCH,
    COMMAND,
    CWD,
    PAYLOAD,
    RESULT,
    AFTER,
    AFTER_ANY,
    ATTEMPTS,
    MAX_ATTEMPTS,
    BACKOFF_SECONDS,
    TIMEOUT_SECONDS,
    NOT_BEFORE,
    ENV,
    RESOURCES,
    REVIEW,
    VERIFY,
    WORKSPACE,
    LAST_ERROR,
    ARCHIVED,
    VERSION,
    CREATED_AT,
    UPDATED_AT,
    FINISHED_AT,
    SHELL,
    BACKOFF,
    TIMEOUT,
    TRIAGE;

    private static final Map<String, RowField> BY_NAME = new HashMap<>();
    private static final Map<String, RowField> BY_LETTERS = new HashMap<>();
    private static final Pattern SEPARATORS = Pattern.compile("[\\s\\p{Z}\\p{Cf}_-]+");

    /** What other tools call our fields. These are suggested and never assumed. */
    private static final Map<RowField, List<String>> ALSO_KNOWN_AS = Map.of(
            TITLE, List.of("name", "task", "summary", "subject"),
            BODY, List.of("description", "notes", "details"),
            LABELS, List.of("tag", "tags"),
            LANE, List.of("queue", "assignee"),
            AFTER, List.of("parent", "parents", "dependson", "depends", "deps", "dependencies", "needs"),
            SHELL, List.of("cmd", "run", "script"),
            STATUS, List.of("state"),
            MAX_ATTEMPTS, List.of("retries", "maxretries"),
            NOT_BEFORE, List.of("start", "startdate", "runat"));

    static {
        for (RowField field : values()) {
            BY_NAME.put(field.text, field);
            BY_LETTERS.put(letters(field.text), field);
        }
    }

    private final String text = name().toLowerCase(Locale.ROOT);

    /** The field with exactly this name. */
    static @Nullable RowField named(String name) {
        return BY_NAME.get(name);
    }

    /** The field that a person means by "Max Attempts", "max-attempts" or "maxAttempts". */
    public static @Nullable RowField spelled(String name) {
        RowField exact = named(name);
        return exact != null ? exact : BY_LETTERS.get(letters(name));
    }

    /** The error for a name that is not among {@code allowed}; {@code noun} is "field" or "column". */
    public static InvalidInputException unknown(String noun, String name, Collection<RowField> allowed) {
        List<String> names = allowed.stream().map(RowField::toString).toList();
        String guess = allowed.stream()
                .filter(field -> ALSO_KNOWN_AS.getOrDefault(field, List.of()).contains(letters(name)))
                .findFirst()
                .map(field -> "; did you mean " + field + "?")
                .orElseGet(() -> Suggestions.suggestion(name.strip().toLowerCase(Locale.ROOT), names));
        return InputErrors.invalid(
                "unknown " + noun + " " + InputErrors.quoted(name) + guess,
                "The " + noun + "s are: " + String.join(", ", names) + ".");
    }

    /** Whether it says what has happened to a task, and not what the task is. */
    public boolean isState() {
        return switch (this) {
            case ID, STATUS, RESULT, ATTEMPTS, LAST_ERROR, ARCHIVED, VERSION, CREATED_AT, UPDATED_AT, FINISHED_AT ->
                true;
            default -> false;
        };
    }

    public boolean isNumeric() {
        return switch (this) {
            case ID, PRIORITY, ATTEMPTS, MAX_ATTEMPTS, BACKOFF_SECONDS, TIMEOUT_SECONDS, BACKOFF, TIMEOUT -> true;
            default -> false;
        };
    }

    /** Whether a task can take its title from it. */
    public boolean namesTask() {
        return this == TITLE || this == SHELL || this == COMMAND;
    }

    private static String letters(String name) {
        return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return text;
    }
}
