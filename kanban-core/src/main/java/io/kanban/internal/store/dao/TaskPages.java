package io.kanban.internal.store.dao;

import io.kanban.internal.model.Definition;
import io.kanban.internal.model.TaskLine;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.ColumnValues;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.RowValues;
import io.kanban.internal.store.fast.PackedRow;
import io.kanban.internal.store.fast.TaskTable;
import java.sql.ResultSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jspecify.annotations.Nullable;

/**
 * Reads a page of a filter's matches in one pass, which stops when the page is full. It is only for a database that gives
 * each row as it is asked for. Elsewhere, {@link TaskFilter#page} says how many rows are safe to load.
 */
public final class TaskPages {
    private static final String SELECT_LINES = PackedRow.selectFrom(
            "id, " + TaskFilter.SEEN_STATUS + ", lane, priority, created_at, title, labels, archived", true);

    private final TaskFilter filter;
    private final long cursor;
    private final long most;

    /** The page holds the matches after {@code cursor}, which is 0 at the start. */
    public TaskPages(TaskFilter filter, long cursor, long most) {
        this.filter = filter;
        this.cursor = cursor;
        this.most = most;
    }

    public List<TaskRow> rows(TaskTable tasks) {
        return read(tasks.selectFrom(), (row, context) -> tasks.readRow(row), TaskPages::textLength);
    }

    public List<TaskLine> lines() {
        return read(SELECT_LINES, (row, context) -> line(PackedRow.values(row, true)), line -> length(line.labels()));
    }

    private <T> List<T> read(String selectFrom, RowMapper<T> mapper, ToLongFunction<T> length) {
        List<T> page = new ArrayList<>();
        for (List<Long> slice : filter.slices()) {
            boolean found = filter.pageQuery(slice, selectFrom, cursor, most).scanResultSet((results, context) -> {
                try (context;
                        ResultSet row = results.get()) {
                    for (long chars = 0; chars < TaskFilter.PAGE_BYTES && row.next(); ) {
                        T item = mapper.map(row, context);
                        page.add(item);
                        chars += length.applyAsLong(item);
                    }
                }
                return !page.isEmpty();
            });
            if (found) {
                break;
            }
        }
        return page;
    }

    private static TaskLine line(RowValues row) {
        return new TaskLine(
                row.number(),
                ColumnValues.status(row.text()),
                row.text(),
                row.whole(),
                Instant.ofEpochMilli(row.number()),
                row.text(),
                NameList.decode(row.nullableText()),
                row.flag());
    }

    /** Like {@link TaskFilter#TEXT_BYTES}, in characters. */
    private static long textLength(TaskRow task) {
        Definition own = task.definition;
        long length = length(own.body) + length(own.payload) + length(own.verify) + length(own.setup);
        length += length(task.result) + length(task.lastError);
        length += length(own.command) + length(own.labels) + length(own.resources) + length(own.copy);
        return own.env.isEmpty() ? length : length + length(own.env.keySet()) + length(own.env.values());
    }

    private static long length(@Nullable String text) {
        return text == null ? 0 : text.length();
    }

    private static long length(Collection<String> texts) {
        long length = 0;
        if (!texts.isEmpty()) {
            for (String text : texts) {
                length += text.length() + 1;
            }
        }
        return length;
    }
}
