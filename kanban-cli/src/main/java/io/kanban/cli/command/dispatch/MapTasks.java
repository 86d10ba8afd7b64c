package io.kanban.cli.command.dispatch;

import io.kanban.CreatedTask;
import io.kanban.NewTask;
import io.kanban.RetryOptions;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.cli.framework.CommandContext;
import io.kanban.format.file.ItemLines;
import io.kanban.internal.files.Sha256;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.model.IdSet;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Makes the tasks of {@code map}. On a board that lasts, a task's key comes from its command, so a repeat finds it
 * wherever its item now stands in the list, and another command with the same items is not taken for done.
 */
final class MapTasks {
    private static final int KEY_DIGITS = 24;
    private static final int MOST_COUNTED_KEYS = 20_000;

    private final Tasks tasks;
    private final Path directory;
    private final List<String> argv;
    private final List<Consumer<NewTask.Builder>> settings;
    private final boolean lasting;

    /** The tasks that an item of this call has taken. An item that comes twice runs twice, under a numbered key. */
    private final IdSet taken = new IdSet();

    /** How often each recent key has come. It only saves trying the numbers one by one, so it may forget. */
    private final Map<String, Integer> repeats = new HashMap<>();

    MapTasks(CommandContext call, List<String> argv, List<Consumer<NewTask.Builder>> settings, boolean lasting) {
        this.tasks = call.board().tasks();
        this.directory = call.invocation().directory();
        this.argv = argv;
        this.settings = settings;
        this.lasting = lasting;
    }

    /** The item's task, which is not on the board yet. It throws if the item cannot be used. */
    NewTask define(String item) {
        List<String> command = ItemLines.fill(argv, item);
        NewTask.Builder draft = NewTask.builder().createdFrom(directory).command(command);
        settings.forEach(setting -> setting.accept(draft));
        String pattern = Definition.of(draft.build()).key;
        if (!lasting) {
            return draft.key(null).build();
        }
        return draft.key(pattern == null ? keyOf(command) : pattern.replace(ItemLines.PLACEHOLDER, item))
                .build();
    }

    /** Adds the tasks, or queues again those that exist and have not succeeded. Returns their ids, in order. */
    List<Long> add(List<NewTask> definitions) {
        if (!lasting) {
            return tasks.createAll(definitions).stream().map(CreatedTask::id).toList();
        }
        if (repeats.size() > MOST_COUNTED_KEYS) {
            repeats.values().removeIf(count -> count == 1);
            if (repeats.size() > MOST_COUNTED_KEYS / 2) {
                repeats.clear();
            }
        }
        // If the board is busy, the caller comes again with the same items, so these count only once all is written.
        Map<String, Integer> newRepeats = new HashMap<>();
        Set<Long> newlyTaken = new HashSet<>();
        List<Long> ids = new ArrayList<>(Collections.nCopies(definitions.size(), 0L));
        List<Long> unsuccessful = new ArrayList<>();
        List<Integer> open = IntStream.range(0, definitions.size()).boxed().toList();
        while (!open.isEmpty()) {
            List<CreatedTask> found = tasks.createAll(open.stream()
                    .map(index -> numbered(definitions.get(index), newRepeats))
                    .toList());
            List<Integer> again = new ArrayList<>();
            for (int i = 0; i < open.size(); i++) {
                CreatedTask task = found.get(i);
                if (taken.contains(task.id()) || !newlyTaken.add(task.id())) {
                    again.add(open.get(i));
                    continue;
                }
                ids.set(open.get(i), task.id());
                if (!task.created() && task.status() != TaskStatus.DONE) {
                    unsuccessful.add(task.id());
                    if (task.differs()) {
                        update(task, Definition.of(definitions.get(open.get(i))).command);
                    }
                }
            }
            open = again;
        }
        if (!unsuccessful.isEmpty()) {
            tasks.retryAll(only(unsuccessful), RetryOptions.none());
        }
        repeats.putAll(newRepeats);
        newlyTaken.forEach(taken::add);
        return ids;
    }

    static TaskQuery only(List<Long> ids) {
        return TaskQuery.builder().ids(ids).includeArchived(true).build();
    }

    /** A repeat often comes with other options, such as a longer timeout, and under {@code --key} with a mended command. A job that is running keeps its own. */
    private void update(CreatedTask task, List<String> command) {
        tasks.editAll(only(List.of(task.id())), draft -> {
            DefinitionField.ALL.forEach(field -> field.reset(draft));
            draft.command(command);
            settings.forEach(setting -> setting.accept(draft));
            draft.key(task.key().orElseThrow());
        });
    }

    private NewTask numbered(NewTask task, Map<String, Integer> newRepeats) {
        String key = Objects.requireNonNull(Definition.of(task).key);
        int count = newRepeats.getOrDefault(key, repeats.getOrDefault(key, 0)) + 1;
        newRepeats.put(key, count);
        return count == 1 ? task : task.toBuilder().key(key + "#" + count).build();
    }

    private static String keyOf(List<String> command) {
        // No argument can hold a NUL, so different commands give different text.
        return "map-"
                + Sha256.hex(String.join("\0", command).getBytes(StandardCharsets.UTF_8))
                        .substring(0, KEY_DIGITS);
    }
}
