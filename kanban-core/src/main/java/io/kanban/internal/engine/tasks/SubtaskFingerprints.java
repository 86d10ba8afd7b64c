package io.kanban.internal.engine.tasks;

import io.kanban.internal.files.Sha256;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.store.flow.SubtaskDao;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Gives each subtask of one spawn the value by which a later run recognises it. The value is stored, so what goes into
 * it must stay the same in later releases. That is why a field with its default is left out.
 */
final class SubtaskFingerprints {
    private static final int BYTES = 16;

    private final MessageDigest digest = Sha256.newDigest();
    private final SubtaskDao subtasks;
    private final String scope;
    private final int run;

    /** How often each definition has come in this spawn, by the start of its digest. */
    private final Map<Long, Integer> occurrences = new HashMap<>();

    SubtaskFingerprints(SubtaskDao subtasks, long spawner, int run) {
        this.subtasks = subtasks;
        this.scope = "task-" + spawner + "/";
        this.run = run;
    }

    /** Takes the definition as it was asked for, since what it inherits may be edited between runs. */
    String of(Definition asked) {
        add(scope);
        if (asked.key != null) {
            add(asked.key);
            return finish();
        }
        for (DefinitionField field : DefinitionField.ALL) {
            if (!field.hasDefaultIn(asked)) {
                add(field.toString());
                // A start time such as "in an hour" differs from run to run.
                add(field == DefinitionField.NOT_BEFORE ? "" : field.get(asked));
            }
        }
        add(asked.parents);
        add(asked.triage);
        String definition = finish();
        long shortened = HexFormat.fromHexDigitsToLong(definition, 0, 16);
        while (true) {
            // Two equal rows in one spawn are two subtasks, as two equal lines are two jobs.
            add(definition);
            add(occurrences.merge(shortened, 1, Integer::sum));
            String fingerprint = finish();
            // Subtasks that differ only in their start times are told apart by their order in the whole run.
            if (asked.notBefore == null
                    || !subtasks.spawnAgain(fingerprint, run).equals(Optional.of(run))) {
                return fingerprint;
            }
        }
    }

    private void add(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            add(map.size());
            new TreeMap<>(map).forEach((name, each) -> add(List.of(name, each)));
        } else if (value instanceof List<?> list) {
            add(list.size());
            list.forEach(this::add);
        } else {
            // No stored text holds a NUL, so it can end each value.
            digest.update((value + "\0").getBytes(StandardCharsets.UTF_8));
        }
    }

    private String finish() {
        return HexFormat.of().formatHex(digest.digest(), 0, BYTES);
    }
}
