package io.kanban.internal.store.fast;

import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.model.Rank;
import io.kanban.internal.model.Takers;
import io.kanban.internal.model.TaskGroup;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.Transaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over ready tasks for one of the {@link Takers}, best first: those of a lane, those of all lanes but one, or
 * those that are held in a group.
 */
public final class ReadyQueue {
    /** The shared queue leaves this lane out, so that a board that uses no lanes has no second index to write. */
    public static final String UNSHARED_LANE = "default";

    private static final int LONGEST_PAGE = 256;
    private static final int MOST_PASSED_OVER = 8;
    private static final int MOST_HEADS = 32;
    private static final String QUEUED = "status = 'ready' AND held_in IS NULL AND ";
    private static final String IN_ORDER = " ORDER BY priority DESC, id LIMIT ";

    private final Sql sql;
    private final TaskColumns columns;
    private final Condition members;
    private final Deque<TaskRow> page = new ArrayDeque<>();
    private final Set<String> passedOver = new LinkedHashSet<>();
    private final Set<Long> parentsPassedOver = new LinkedHashSet<>();
    private @Nullable TaskRow last;
    private String lock = "";
    private int pageSize = 1;
    private boolean exhausted;
    private int reads;

    private ReadyQueue(Transaction transaction, Condition members, @Nullable String batch) {
        this.sql = Sql.of(transaction);
        this.columns = TaskColumns.of(transaction);
        // The expression hides the batch's index, which would make each claim sort the whole batch.
        this.members = batch == null ? members : members.and("batch || '' = ?", batch);
    }

    public static ReadyQueue ofLane(Transaction transaction, String lane, String taker, @Nullable String batch) {
        int hasCommand = taker.equals(Takers.COMMAND) ? 1 : taker.equals(Takers.UNTYPED) ? 0 : -1;
        return new ReadyQueue(
                transaction,
                transaction.format() >= 2
                        ? new Condition(QUEUED + "lane = ? AND " + Takers.SQL + " = ?", lane, taker)
                        : new Condition("status = 'ready' AND lane = ? AND has_command = ?", lane, hasCommand),
                batch);
    }

    /** The tasks of every lane but {@link #UNSHARED_LANE}. */
    public static ReadyQueue shared(Transaction transaction, String taker, @Nullable String batch) {
        return new ReadyQueue(
                transaction,
                new Condition(QUEUED + "lane || '' <> 'default' AND " + Takers.SQL + " = ?", taker),
                batch);
    }

    public static ReadyQueue ofGroup(Transaction transaction, TaskGroup group, @Nullable String batch) {
        return new ReadyQueue(transaction, new Condition("held_in = ? AND status || '' = 'ready'", group.id()), batch);
    }

    /** The rank of the best task in each of these queues that has one, by the queue's position in the list. */
    public static Map<Integer, Rank> heads(Transaction transaction, List<ReadyQueue> queues) {
        Map<Integer, Rank> heads = new HashMap<>();
        for (int from = 0; from < queues.size(); from += MOST_HEADS) {
            int first = from;
            StringJoiner union = new StringJoiner(" UNION ALL ");
            List<Object> values = new ArrayList<>();
            for (int i = 0; i < MOST_HEADS && first + i < queues.size(); i++) {
                Condition members = queues.get(first + i).members;
                union.add("SELECT " + i + ", priority, id FROM (SELECT priority, id FROM tasks WHERE " + members.text()
                        + IN_ORDER + "1) head");
                Collections.addAll(values, members.values());
            }
            Sql.of(transaction)
                    .list(
                            union.toString(),
                            row -> Map.entry(first + row.getInt(1), new Rank(row.getInt(2), row.getLong(3))),
                            values.toArray())
                    .forEach(head -> heads.put(head.getKey(), head.getValue()));
        }
        return heads;
    }

    /** Sets how many rows the first read takes, and the clause that locks them. */
    public void prepare(int wanted, String lockClause) {
        if (reads == 0) {
            pageSize = Math.min(wanted, LONGEST_PAGE);
            lock = lockClause;
        }
    }

    public @Nullable TaskRow peek() {
        if (page.isEmpty() && !exhausted) {
            readPage();
        }
        return page.peek();
    }

    /** Like {@link #peek}, for a queue whose order is decided elsewhere: only this task will do. */
    public @Nullable TaskRow peekAt(long id) {
        if (page.isEmpty() || page.element().id != id) {
            reads++;
            exhausted = true;
            page.clear();
            Condition where = where().and("id = ?", id);
            page.addAll(sql.list(columns.selectFrom + "tasks WHERE " + where.text(), columns::readAll, where.values()));
        }
        return page.peek();
    }

    /** How often it has asked the database. */
    public int reads() {
        return reads;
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
        reads++;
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
        Condition where = new Condition(members.text(), members.values());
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
        page.addAll(sql.list(select + IN_ORDER + most + lock, columns::readAll, where.values()));
    }
}
