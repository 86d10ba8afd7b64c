package io.kanban.internal.store.fast;

import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.model.Takers;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.Transaction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A cursor over one lane's ready tasks, for one of the {@link Takers}, best first. */
public final class ReadyQueue {
    private static final int LONGEST_PAGE = 256;
    private static final int MOST_PASSED_OVER = 8;

    private final Sql sql;
    private final TaskColumns columns;
    private final String lane;
    private final String taker;
    private final int format;
    private final @Nullable String batch;
    private final Deque<TaskRow> page = new ArrayDeque<>();
    private final Set<String> passedOver = new LinkedHashSet<>();
    private final Set<Long> parentsPassedOver = new LinkedHashSet<>();
    private @Nullable TaskRow last;
    private String lock = "";
    private int pageSize = 1;
    private boolean exhausted;
    private int pagesRead;

    public ReadyQueue(Transaction transaction, String lane, String taker, @Nullable String batch) {
        this.sql = Sql.of(transaction);
        this.columns = TaskColumns.of(transaction.format());
        this.lane = lane;
        this.taker = taker;
        this.format = transaction.format();
        this.batch = batch;
    }

    public String lane() {
        return lane;
    }

    /** Sets how many rows the first read takes, and the clause that locks them. */
    public void prepare(int wanted, String lockClause) {
        pageSize = Math.min(wanted, LONGEST_PAGE);
        lock = lockClause;
    }

    public @Nullable TaskRow peek() {
        if (page.isEmpty() && !exhausted) {
            readPage();
        }
        return page.peek();
    }

    public int pagesRead() {
        return pagesRead;
    }

    public void advance() {
        page.remove();
    }

    /** Lets the database skip further tasks that need exactly these resources. */
    public void passOver(List<String> resources) {
        String encoded = NameList.encode(resources);
        if (encoded != null && passedOver.size() < MOST_PASSED_OVER) {
            passedOver.add(encoded);
        }
    }

    /** Lets the database skip further children of this task. */
    public void passOverChildrenOf(long parent) {
        if (parentsPassedOver.size() < MOST_PASSED_OVER) {
            parentsPassedOver.add(parent);
        }
    }

    /** The queues, as a lane and a taker, that a back-off or a deferral will refill. */
    public static List<Map.Entry<String, String>> retrying(Transaction transaction, long now, @Nullable String batch) {
        Condition where = new Condition("retry_at > ? AND retry_at = ready_at + 0", now);
        // A hook's delivery is retried for a day, and nobody who waits for an idle board means to wait for that.
        where.and("(key IS NULL OR substr(key, 1, " + DeliveryNames.PREFIX.length() + ") <> ?)", DeliveryNames.PREFIX);
        if (batch != null) {
            where.and("batch || '' = ?", batch);
        }
        return Sql.of(transaction)
                .list(
                        "SELECT DISTINCT lane, " + takerColumn(transaction.format()) + " FROM tasks WHERE "
                                + where.text(),
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        where.values());
    }

    private static String takerColumn(int format) {
        return format >= 2 ? Takers.SQL : "CASE WHEN has_command = 1 THEN 'command' ELSE 'type ' END";
    }

    private void readPage() {
        pagesRead++;
        TaskRow after = last;
        if (after == null) {
            read(where(), pageSize);
        } else {
            pageSize = Math.min(pageSize * 2, LONGEST_PAGE);
            // Two range reads: joined by OR, they would start again from the head of the index.
            read(where().and("priority = ? AND id > ?", after.definition.priority, after.id), pageSize);
            if (page.size() < pageSize) {
                read(where().and("priority < ?", after.definition.priority), pageSize - page.size());
            }
        }
        exhausted = page.size() < pageSize;
        last = page.peekLast();
    }

    private Condition where() {
        Condition where = new Condition("status = 'ready' AND lane = ?", lane);
        if (format >= 2) {
            where.and(Takers.SQL + " = ?", taker);
        } else {
            where.and("has_command = ?", taker.equals(Takers.COMMAND) ? 1 : taker.equals(Takers.UNTYPED) ? 0 : -1);
        }
        if (batch != null) {
            // The expression hides the batch's index, which would make each claim sort the whole batch.
            where.and("batch || '' = ?", batch);
        }
        passedOver.forEach(resources -> where.and("coalesce(resources, '') <> ?", resources));
        for (long parent : parentsPassedOver) {
            // NOT EXISTS would let PostgreSQL plan a join, and then sort the whole queue.
            where.and("(SELECT count(*) FROM edges WHERE parent_id = ? AND child_id = tasks.id) < 1", parent);
        }
        return where;
    }

    private void read(Condition where, int most) {
        // A bound LIMIT would make SQLite prepare the statement again at each use.
        String select = columns.selectFrom + "tasks WHERE " + where.text();
        page.addAll(sql.list(
                select + " ORDER BY priority DESC, id LIMIT " + most + lock, columns::readAll, where.values()));
    }
}
