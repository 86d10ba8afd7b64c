package io.kanban.internal.engine.tasks;

import io.kanban.CreatedTask;
import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.TaskView;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.model.Definition;
import io.kanban.internal.model.DefinitionField;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.Readiness;
import io.kanban.internal.rules.StateMachine;
import io.kanban.internal.spi.ImportRow;
import io.kanban.internal.spi.TaskImporter;
import io.kanban.internal.store.Dialect;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.text.Checks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Creates tasks, from one to millions, in bounded memory. A first pass inserts the rows; if any names another task, a
 * second pass ({@link DependencyResolver}) adds the edges, so that rows may refer forward.
 */
public final class TaskCreator {
    private static final int CHUNK_ROWS = 256;
    private static final int CHUNK_CHARS = 4 << 20;

    private final WriteContext write;
    private final Iterable<ImportRow> rows;
    private final Purpose purpose;
    private final TaskIdentities identities;
    private final CreatedIds createdIds = new CreatedIds();
    private final Map<Long, TaskRow> keptRows = new HashMap<>();
    private final DependencyResolver resolver;
    private boolean anyReference;

    enum Purpose {
        CREATE,
        IMPORT,
        REHEARSAL
    }

    TaskCreator(WriteContext write, Iterable<ImportRow> rows, Purpose purpose, TaskIdentities identities) {
        this.identities = identities;
        this.write = write;
        this.rows = rows;
        this.purpose = purpose;
        resolver = new DependencyResolver(write, createdIds, purpose != Purpose.CREATE);
    }

    public static List<CreatedTask> create(WriteContext write, List<NewTask> tasks) {
        TaskCreator creation = new TaskCreator(write, rowsOf(tasks), Purpose.CREATE, TaskIdentities.KEYS);
        creation.run();
        return creation.answers();
    }

    static List<ImportRow> rowsOf(List<NewTask> tasks) {
        List<ImportRow> rows = new ArrayList<>(tasks.size());
        for (NewTask task : tasks) {
            rows.add(new ImportRow(
                    tasks.size() == 1 ? "" : "task " + (rows.size() + 1) + " of the list", null, task, null));
        }
        return rows;
    }

    public static TaskImporter.Summary importRows(WriteContext write, Iterable<ImportRow> rows, boolean dryRun) {
        TaskCreator creation =
                new TaskCreator(write, rows, dryRun ? Purpose.REHEARSAL : Purpose.IMPORT, TaskIdentities.KEYS);
        creation.run();
        return creation.createdIds.summary();
    }

    /** The key as it is stored. One that already starts with its batch, as in an export, is not prefixed again. */
    public static @Nullable String storedKey(Definition task) {
        if (task.key == null || task.batch == null || task.key.startsWith(task.batch + "/")) {
            return task.key;
        }
        return Checks.key(task.batch + "/" + task.key);
    }

    static void requireCommandToVerify(ReadContext context, TaskRow task, String place) {
        if (task.definition.verify != null && !context.hasCommand(task)) {
            throw Checks.invalid(at(place, "verify needs a command, the task's own or its lane's"));
        }
    }

    /** Upgrades the board if the task sets a field that the board has no column for. */
    static void requireColumns(WriteContext write, Definition task) {
        if (Definition.PARENTS_WORKTREE.equals(task.workspace)) {
            write.requireFormat(2, Definition.PARENTS_WORKTREE); // Release 1 would look for a branch called parents.
        }
        if (write.transaction.format() == Store.FORMAT) {
            return;
        }
        for (DefinitionField field : DefinitionField.ALL) {
            if (field.format() > write.transaction.format() && !field.hasDefaultIn(task)) {
                write.requireFormat(field.format(), "a task's " + field);
            }
        }
    }

    static InvalidInputException repeatedKey(ImportRow row) {
        return Checks.invalid(at(
                row.place(), "key '" + Definition.of(row.task()).key + "' is also on an earlier row, which differs"));
    }

    static String at(String place, String message) {
        return place.isEmpty() ? message : place + ": " + message;
    }

    /** Hands the rows over in groups that are small enough to hold. */
    static void inChunks(Iterable<ImportRow> rows, Consumer<List<ImportRow>> action) {
        List<ImportRow> chunk = new ArrayList<>();
        long chars = 0;
        for (ImportRow row : rows) {
            chunk.add(row);
            chars += weight(row);
            if (chunk.size() == CHUNK_ROWS || chars > CHUNK_CHARS) {
                action.accept(chunk);
                chunk = new ArrayList<>();
                chars = 0;
            }
        }
        if (!chunk.isEmpty()) {
            action.accept(chunk);
        }
    }

    CreatedIds createdIds() {
        return createdIds;
    }

    void run() {
        inChunks(rows, this::insert);
        if (anyReference) {
            resolver.wire(rows);
        }
    }

    private void insert(List<ImportRow> chunk) {
        List<Definition> definitions = new ArrayList<>(chunk.size());
        List<@Nullable String> names = new ArrayList<>(chunk.size());
        Set<String> keys = new HashSet<>();
        int unkeyed = 0;
        for (ImportRow row : chunk) {
            Definition definition = toStore(row);
            definitions.add(definition);
            String name = identities.identify(row, definition);
            names.add(name);
            if (name == null) {
                unkeyed++;
            } else {
                keys.add(name);
            }
        }
        Map<String, TaskRow> byKey = identities.find(write, keys);
        int count = unkeyed + keys.size() - byKey.size();
        Transaction transaction = write.transaction;
        long[] ids = count == 0 ? new long[0] : transaction.dialect().nextIds(Dialect.IdKind.TASK, count);
        List<TaskRow> fresh = new ArrayList<>(count);
        List<ImportRow> sources = new ArrayList<>(count);
        List<@Nullable String> freshNames = new ArrayList<>(count);
        for (int i = 0; i < chunk.size(); i++) {
            ImportRow row = chunk.get(i);
            Definition definition = definitions.get(i);
            String name = names.get(i);
            TaskRow task = name == null ? null : byKey.get(name);
            if (task == null) {
                task = newRow(ids[fresh.size()], definition, row);
                fresh.add(task);
                sources.add(row);
                createdIds.addCreated(row, task.id);
                freshNames.add(name);
                if (name != null) {
                    byKey.put(name, task);
                }
            } else {
                meetExisting(row, definition, task);
                anyReference |= DependencyResolver.hasReferences(definition) || task.parentCount > 0;
            }
            if (purpose == Purpose.CREATE) {
                keptRows.put(task.id, task);
            }
        }
        boolean plainImport = purpose != Purpose.CREATE && identities == TaskIdentities.KEYS;
        List<Edge> linked = plainImport ? EarlyLinks.count(write, fresh) : List.of();
        identities.insert(write, fresh, freshNames);
        resolver.storeEarly(linked);
        for (int i = 0; i < fresh.size(); i++) {
            anyReference |= fresh.get(i).parentCount == 0 && DependencyResolver.hasReferences(fresh.get(i).definition);
            announce(fresh.get(i), sources.get(i).past());
        }
    }

    static Definition toStore(ImportRow row) {
        Definition definition = Definition.of(row.task()).copy();
        try {
            definition.key = row.keyIsStored() ? definition.key : storedKey(definition);
        } catch (InvalidInputException tooLong) {
            throw Checks.invalid(at(row.place(), "with its batch, the " + tooLong.getMessage()));
        }
        if (definition.createdFrom == null) {
            definition.createdFrom = System.getProperty("user.dir");
        }
        return definition;
    }

    private void meetExisting(ImportRow row, Definition asked, TaskRow existing) {
        Definition comparable = asked.copy();
        if (asked.baseTask().isPresent() && existing.definition.baseTask().isPresent()) {
            comparable.workspace = existing.definition.workspace; // Wiring compares them, once it knows the id.
        }
        boolean differs = comparable.differsFrom(existing.definition);
        if (differs && purpose != Purpose.CREATE && createdIds.createdIndex(existing.id) >= 0) {
            throw repeatedKey(row);
        }
        createdIds.addExisting(row, existing.id, differs);
    }

    private TaskRow newRow(long id, Definition definition, ImportRow source) {
        requireColumns(write, definition);
        ImportRow.Past past = source.past();
        TaskStatus asked = past != null ? past.status() : TaskStatus.TODO;
        boolean derived = asked == TaskStatus.TODO || asked == TaskStatus.READY || asked == TaskStatus.RUNNING;
        TaskRow task =
                new TaskRow(id, definition, !derived ? asked : definition.triage ? TaskStatus.TRIAGE : TaskStatus.TODO);
        task.createdAt = write.now;
        task.updatedAt = write.now;
        if (task.status() == TaskStatus.TODO && definition.parents.isEmpty()) {
            StateMachine.move(task, Readiness.derive(task, write.now), write.now);
        }
        if (past != null) {
            HistoryImporter.fill(task, past, write.now);
        }
        // An export holds no lanes, so the command may be still to come. Until then `why` says what is missing.
        if (!task.status().isFinal() && !source.keyIsStored()) {
            requireCommandToVerify(write, task, source.place());
        }
        return task;
    }

    private void announce(TaskRow task, ImportRow.@Nullable Past past) {
        write.count(task, 1);
        if (past != null) {
            HistoryImporter.writeHistory(write, task, past.history(), purpose == Purpose.REHEARSAL);
        }
        write.transaction
                .eventBuffer()
                .appendMove(task.id, null, "created", write.actor(), write.now, task.status(), Map.of());
    }

    List<CreatedTask> answers() {
        Map<Long, TaskRow> current = anyReference ? ReadContext.byId(write.tasks.read(keptRows.keySet())) : keptRows;
        List<TaskRow> ordered = new ArrayList<>(createdIds.size());
        for (int row = 0; row < createdIds.size(); row++) {
            ordered.add(Objects.requireNonNull(current.get(createdIds.idOf(row))));
        }
        List<CreatedTask> answers = new ArrayList<>(ordered.size());
        for (TaskView view : write.taskViews(ordered)) {
            int row = answers.size();
            answers.add(new TaskView.Created(view, createdIds.wasCreated(row), createdIds.differs(row)));
        }
        return Collections.unmodifiableList(answers);
    }

    private static long weight(ImportRow row) {
        Definition task = Definition.of(row.task());
        ImportRow.Past past = row.past();
        return length(task.body)
                + length(task.payload)
                + (past == null ? 0 : length(past.result()) + weight(past.history()))
                + 64L * task.parents.size();
    }

    private static long weight(ImportRow.History history) {
        long chars = 256L * (history.runs().size() + history.events().size());
        for (ImportRow.PastComment comment : history.comments()) {
            chars += comment.text().length();
        }
        return chars;
    }

    private static int length(@Nullable String text) {
        return text == null ? 0 : text.length();
    }
}
