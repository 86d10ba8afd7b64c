package io.kanban.internal.maintenance.recover;

import io.kanban.internal.maintenance.doctor.IntegrityChecks;
import io.kanban.internal.maintenance.pages.PageFile;
import io.kanban.internal.maintenance.pages.SalvagedRow;
import io.kanban.internal.maintenance.pages.TableReader;
import io.kanban.internal.maintenance.pages.TableShape;
import io.kanban.internal.maintenance.support.FileOperations;
import io.kanban.internal.maintenance.support.SideDatabase;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.internal.store.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The highest ids that a board is seen to have used, however damaged it is. New ids must pass them. */
public final class HighestIds {
    private static final TableShape SEQUENCES = new TableShape(
            "sqlite_sequence",
            List.of(new TableShape.Column("name", "TEXT", true), new TableShape.Column("seq", "INTEGER", true)),
            true,
            -1);

    /** An id above this is garbage from a damaged page, and passing it would use up every id there is. */
    private static final long PLAUSIBLE = 1L << 48;

    public long task;
    long run;
    long event;
    long comment;
    public String boardId = "";

    /** The highest attempt that has a log, by task. */
    final Map<Long, Long> attempts = new HashMap<>();

    /** The processes of dispatched runs that hold their task, by task. */
    public final Map<Long, ProcessIdentity> supervisors = new TreeMap<>();

    /** The database must be a copy, or offline. */
    public HighestIds readDatabase(Path database) throws IOException {
        try (PageFile pages = new PageFile(database);
                SideDatabase model = IntegrityChecks.emptyBoard()) {
            TableReader reader = new TableReader(pages);
            for (TableShape shape : model.call(TableShape::of)) {
                if (List.of("board", "tasks", "runs", "events", "comments").contains(shape.table())) {
                    reader.read(shape, row -> see(shape, row));
                }
            }
            reader.read(SEQUENCES, row -> comment = higher(comment, SEQUENCES.value(row, "seq")));
        }
        return this;
    }

    /** Logs, run files and workspaces exist only for what was committed. */
    public HighestIds readFolders(BoardLocation site) throws IOException {
        FileOperations.numbered(site.logs()).forEach((id, folder) -> {
            task = higher(task, id);
            if (Files.isDirectory(folder)) {
                FileOperations.numbered(folder).keySet().forEach(number -> attempts.merge(id, number, Math::max));
            }
        });
        FileOperations.numbered(site.workspaces()).keySet().forEach(id -> task = higher(task, id));
        RunFile.runIds(site.runState()).forEach(id -> run = higher(run, id));
        return this;
    }

    void see(TableShape shape, SalvagedRow row) {
        switch (shape.table()) {
            case "board" -> {
                boardId = String.valueOf(shape.value(row, "board_id"));
                task = higher(task, shape.value(row, "task_id_floor"));
                run = higher(run, shape.value(row, "run_id_floor"));
            }
            case "tasks" -> task = higher(task, row.rowid());
            case "comments" -> comment = higher(comment, row.rowid());
            case "events" -> {
                event = higher(event, row.rowid());
                task = higher(task, shape.value(row, "task_id"));
                run = higher(run, shape.value(row, "run_id"));
            }
            case "runs" -> {
                run = higher(run, row.rowid());
                if (Objects.equals(shape.value(row, "holding"), 1L)
                        && Objects.equals(shape.value(row, "dispatched"), 1L)
                        && shape.value(row, "task_id") instanceof Long id
                        && shape.value(row, "process") instanceof String process) {
                    ProcessIdentity.decode(process).ifPresent(identity -> supervisors.put(id, identity));
                }
            }
            default -> {}
        }
    }

    /** Moves a new board's next ids and attempt numbers past these, with an event that carries the next event id. */
    public void applyTo(Sql sql, String kind, String actor, long now) {
        sql.update(
                "UPDATE board SET task_id_floor = MAX(task_id_floor, ?), run_id_floor = MAX(run_id_floor, ?),"
                        + " lanes_stamp = random()",
                task,
                run);
        long lastComment = Math.max(comment, sql.number("SELECT seq FROM sqlite_sequence WHERE name = 'comments'"));
        sql.update("DELETE FROM sqlite_sequence WHERE name = 'comments'");
        sql.update("INSERT INTO sqlite_sequence (name, seq) VALUES ('comments', ?)", lastComment);
        sql.updateEach(
                "UPDATE tasks SET run_count = ? WHERE id = ? AND run_count < ?",
                attempts.entrySet().stream()
                        .filter(log -> log.getValue() < Integer.MAX_VALUE)
                        .map(log -> Sql.row(log.getValue(), log.getKey(), log.getValue()))
                        .toList());
        sql.update(
                "INSERT INTO events (id, kind, actor, at) VALUES (?, ?, ?, ?)",
                Math.max(event, sql.number("SELECT MAX(id) FROM events")) + 1,
                kind,
                actor,
                now);
    }

    private static long higher(long known, @Nullable Object seen) {
        return seen instanceof Long id && id < PLAUSIBLE ? Math.max(known, id) : known;
    }
}
