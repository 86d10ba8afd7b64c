package io.kanban.format.row;

import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.format.field.Dates;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.Numbers;
import io.kanban.format.field.RowField;
import io.kanban.format.field.TaskFields;
import io.kanban.format.field.Values;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.model.DefinitionField.Kind;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.text.Checks;
import java.nio.file.Path;
import java.text.Normalizer;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a file's row into a task's definition and, if the row has one, its state: status, result, attempts and times.
 */
public final class RowDecoder {
    private static final List<RowField> PAST = RowField.ALL.stream()
            .filter(field -> field.isState() && field != RowField.ID && field != RowField.VERSION)
            .toList();

    private static final int LANES_COMPARED = 1_000;

    private final Dates dates;
    private final TaskFields fields;
    private final @Nullable String batch;
    private final Map<String, String> variables;
    private final Consumer<String> notices;
    private final Map<String, String> lanesByLowerCase = new HashMap<>(Map.of("default", "default"));
    private boolean sawTwinLanes;

    /** A {@code batch} replaces the rows' own. */
    public RowDecoder(
            Path directory,
            Dates dates,
            @Nullable String batch,
            Map<String, String> variables,
            Consumer<String> notices) {
        this.variables = variables;
        this.notices = notices;
        this.dates = dates;
        this.fields = new TaskFields(directory, dates);
        this.batch = batch;
    }

    /** An error starts with the row's place. */
    public ImportRow decode(FileRow row) {
        try {
            return task(row);
        } catch (InvalidInputException e) {
            throw InputErrors.at(row.place(), e);
        }
    }

    /** Like {@link #decode}, for a caller that can place an error more exactly. */
    public ImportRow decodeValues(String place, Map<RowField, @Nullable Object> values) {
        return task(new FileRow(place, values, ImportRow.History.NONE));
    }

    private ImportRow task(FileRow row) {
        boolean exported = row.get(RowField.VERSION) != null;
        Map<String, Boolean> parents = exported ? takeParents(row) : Map.of();
        if (!exported) {
            tidyNames(row);
            noticeTwinLanes(row);
        }
        NewTask.Builder task = fields.start(row.values());
        if (batch != null) {
            task.batch(batch);
        }
        variables.forEach(task::env);
        NewTask built = task.build();
        Definition.of(built).parents.putAll(parents);
        return new ImportRow(row.place(), id(row.get(RowField.ID)), built, past(row), exported && batch == null);
    }

    /** A task that follows a matrix may have more parents than the builder takes, and its export must import. */
    private static Map<String, Boolean> takeParents(FileRow row) {
        Map<String, Boolean> parents = new LinkedHashMap<>();
        for (RowField field : List.of(RowField.AFTER, RowField.AFTER_ANY)) {
            Object value = row.get(field);
            row.values().remove(field);
            for (String parent : value == null ? List.<String>of() : Values.references(field.toString(), value)) {
                parents.putIfAbsent(Checks.reference(field.toString(), parent), field == RowField.AFTER);
            }
        }
        return parents;
    }

    /**
     * A stray space or a decomposed accent would make a second lane that looks like the first. Rows that carry a
     * version come from a board, and keep their names exactly.
     */
    private static void tidyNames(FileRow row) {
        row.values().replaceAll((field, value) -> {
            if (value != null && field.isOfKind(Kind.NAMES)) {
                return Values.list(field.toString(), value).stream()
                        .map(RowDecoder::tidy)
                        .toList();
            }
            if (!(value instanceof String text)) {
                return value;
            }
            if (field.defines() == DefinitionField.KEY || field.defines() == DefinitionField.WORKSPACE) {
                return text.strip();
            }
            return field.isOfKind(Kind.NAME) ? tidy(text) : text;
        });
    }

    /**
     * Warns of lanes that differ only in case. A spreadsheet capitalises what one types, and a worker on "build" would
     * never see the tasks in "Build".
     */
    private void noticeTwinLanes(FileRow row) {
        if (!sawTwinLanes
                && lanesByLowerCase.size() < LANES_COMPARED
                && row.get(RowField.of(DefinitionField.LANE)) instanceof String lane) {
            String twin = lanesByLowerCase.putIfAbsent(lane.toLowerCase(Locale.ROOT), lane);
            if (twin != null && !twin.equals(lane)) {
                sawTwinLanes = true;
                notices.accept(row.place() + ": lane '" + lane + "' is not the same lane as '" + twin + "'");
            }
        }
    }

    private static String tidy(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC)
                .replace('\u00a0', ' ')
                .strip();
    }

    private static @Nullable Long id(@Nullable Object value) {
        if (value instanceof String text && text.chars().anyMatch(Character::isLetter)) {
            throw InputErrors.badValue("id", value, "is not a number", "Put names under 'key'.");
        }
        return value == null ? null : Checks.atLeast("id", Numbers.whole("id", value), 1);
    }

    private ImportRow.@Nullable Past past(FileRow row) {
        if (PAST.stream().allMatch(field -> row.get(field) == null)
                && row.history().comments().isEmpty()) {
            return null;
        }
        TaskStatus status = status(row);
        boolean archived = isSet(row, RowField.ARCHIVED);
        if (archived && !status.isFinal()) {
            throw InputErrors.invalid(
                    "archived is true, but the status is " + status,
                    "Only a task that is done, failed, skipped or cancelled can be archived.");
        }
        Object attempts = row.get(RowField.ATTEMPTS);
        return new ImportRow.Past(
                status,
                text(row, RowField.RESULT),
                attempts == null ? 0 : (int) Checks.atLeast("attempts", Numbers.smallWhole("attempts", attempts), 0),
                text(row, RowField.LAST_ERROR),
                archived,
                time(row, RowField.CREATED_AT),
                time(row, RowField.UPDATED_AT),
                time(row, RowField.FINISHED_AT),
                row.history());
    }

    private static TaskStatus status(FileRow row) {
        boolean triage = isSet(row, RowField.TRIAGE);
        Object value = row.get(RowField.STATUS);
        if (value == null) {
            return triage ? TaskStatus.TRIAGE : TaskStatus.TODO;
        }
        String word = tidy(Values.text("status", value)).toLowerCase(Locale.ROOT);
        TaskStatus status;
        try {
            status = switch (word) {
                case "to do", "to-do" -> TaskStatus.TODO;
                case "canceled" -> TaskStatus.CANCELLED;
                default -> TaskStatus.parse(word);
            };
        } catch (InvalidInputException e) {
            throw InputErrors.badValue(
                    "status", value, "is not a status", e.hint().orElse(null));
        }
        if (triage && status != TaskStatus.TRIAGE) {
            throw InputErrors.invalid("triage is true, but the status is " + status, "Keep one of them.");
        }
        return status;
    }

    private static boolean isSet(FileRow row, RowField field) {
        Object value = row.get(field);
        return value != null && Values.flag(field.toString(), value);
    }

    private static @Nullable String text(FileRow row, RowField field) {
        Object value = row.get(field);
        return value == null ? null : Checks.text(field.toString(), Values.textOrJson(value));
    }

    private @Nullable Instant time(FileRow row, RowField field) {
        Object value = row.get(field);
        return value == null ? null : dates.time(field.toString(), value);
    }
}
