package io.kanban.internal.maintenance.recover;

import io.kanban.internal.maintenance.pages.PageFile;
import io.kanban.internal.maintenance.pages.SalvagedRow;
import io.kanban.internal.maintenance.pages.SalvagedSchema;
import io.kanban.internal.maintenance.pages.TableReader;
import io.kanban.internal.maintenance.pages.TableShape;
import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.maintenance.support.PragmaDao;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.schema.Table;
import io.kanban.internal.store.schema.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The highest ids that a board has used, collected from whatever can still be read of its database and its folders. A
 * restored or recovered board continues after them, so that no id ever means two things.
 */
public final class HighestIds {

    /** An id above this is garbage from a damaged page. Continuing after it could leave the board with no ids to use. */
    private static final long PLAUSIBLE = 1L << 48;

    /** The tables that give out ids. A board of an older format has only some of them. */
    private static final Map<String, Table> WITH_IDS = Tables.of(Store.FORMAT).stream()
            .filter(table -> table.ids() != null)
            .collect(Collectors.toMap(Table::name, table -> table));

    private final Map<String, Long> byTable = new HashMap<>();

    public String boardId = "";

    /** The highest attempt that has a log, by task. */
    final Map<Long, Long> attempts = new HashMap<>();

    /** The processes of dispatched runs that hold their task, by task. */
    public final Map<Long, ProcessIdentity> supervisors = new TreeMap<>();

    /** The database must be a copy, or offline. */
    public HighestIds readDatabase(Path database) throws IOException {
        try (PageFile pages = new PageFile(database)) {
            TableReader reader = new TableReader(pages);
            for (TableShape shape : new SalvagedSchema(pages, reader).shapes()) {
                if (shape.table().equals("board") || WITH_IDS.containsKey(shape.table())) {
                    reader.read(shape, row -> see(shape, row));
                }
            }
            TableShape sequences = TableShape.SEQUENCES;
            reader.read(
                    sequences, row -> raise(String.valueOf(sequences.value(row, "name")), sequences.value(row, "seq")));
        }
        return this;
    }

    /** Takes in the ids of logs, run files and workspaces. Those exist only for tasks and runs that were committed. */
    public HighestIds readFolders(BoardLocation boardLocation) throws IOException {
        FileOperations.numbered(boardLocation.logs()).forEach((id, folder) -> {
            seeTask(id);
            if (Files.isDirectory(folder)) {
                FileOperations.numbered(folder).keySet().forEach(number -> attempts.merge(id, number, Math::max));
            }
        });
        FileOperations.numbered(boardLocation.workspaces()).keySet().forEach(this::seeTask);
        RunFile.runIds(boardLocation.runState()).forEach(id -> raise("runs", id));
        return this;
    }

    public void seeTask(long id) {
        raise("tasks", id);
    }

    public long task() {
        return of("tasks");
    }

    long of(String table) {
        return byTable.getOrDefault(table, 0L);
    }

    void see(TableShape shape, SalvagedRow row) {
        Table table = WITH_IDS.get(shape.table());
        if (table != null) {
            raise(table.name(), row.rowid());
            table.taskColumns().forEach(column -> raise("tasks", shape.value(row, column)));
        }
        switch (shape.table()) {
            case "board" -> seeBoard(shape, row);
            case "events" -> raise("runs", shape.value(row, "run_id"));
            case "runs" -> seeRun(shape, row);
            // Events that were lost may have been seen, and a hook would pass over new ones that had their ids.
            case "hooks" -> raise("events", shape.value(row, "seen_event_id"));
            default -> {}
        }
    }

    private void seeBoard(TableShape shape, SalvagedRow row) {
        boardId = String.valueOf(shape.value(row, "board_id"));
        for (Table table : WITH_IDS.values()) {
            table.floorColumn()
                    .filter(shape.columnNames()::contains)
                    .ifPresent(floor -> raise(table.name(), shape.value(row, floor)));
        }
    }

    private void seeRun(TableShape shape, SalvagedRow row) {
        if (Objects.equals(shape.value(row, "holding"), 1L)
                && Objects.equals(shape.value(row, "dispatched"), 1L)
                && shape.value(row, "task_id") instanceof Long id
                && shape.value(row, "process") instanceof String process) {
            ProcessIdentity.decode(process).ifPresent(identity -> supervisors.put(id, identity));
        }
    }

    /** Makes a new board's next ids and attempt numbers higher than these, and records an event of the given kind. */
    public void applyTo(Handle handle, String kind, String actor, long now) {
        NextIdDao ids = handle.attach(NextIdDao.class);
        for (Table table : Tables.of(handle.attach(PragmaDao.class).userVersion())) {
            Optional<String> floor = table.floorColumn();
            if (floor.isPresent()) {
                ids.raiseFloor(floor.get(), of(table.name()));
            } else if (table.ids() != null && !table.name().equals("events")) {
                ids.raiseSequence(table.name(), of(table.name()));
            }
        }
        ids.changeLanesStamp();
        Map<Long, Long> numbers = new HashMap<>(attempts);
        numbers.values().removeIf(number -> number >= Integer.MAX_VALUE);
        ids.raiseRunCounts(numbers.keySet(), numbers.values());
        // Events have neither a floor nor a sequence: the next id follows the newest event, which is never removed.
        ids.appendEventAfter(of("events"), kind, actor, now);
    }

    private void raise(String table, @Nullable Object seen) {
        if (seen instanceof Long id && id > 0 && id < PLAUSIBLE) {
            byTable.merge(table, id, Math::max);
        }
    }
}
