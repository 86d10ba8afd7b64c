package io.kanban.internal.store.fast;

import io.kanban.internal.model.Limiters;
import io.kanban.internal.model.Rank;
import io.kanban.internal.model.Takers;
import io.kanban.internal.model.TaskGroup;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.Transaction;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows of the {@link TaskGroup}s. A claim closes a group whose tasks cannot start, and no claim reads it again until
 * something reopens it. Reopening too often is harmless, since a claim checks every task that it takes.
 */
public final class GroupTable {
    /** For a group that no time reopens. */
    public static final long NEVER = Long.MAX_VALUE;

    /** A group that was closed this far in the future shows that the clock was set back. */
    static final long CLOCK_STEP_MILLIS = 5_000;

    static final String DUE = "opens_at <= ?";

    /** A group that was closed for a time, before the clock was set back. */
    static final String AHEAD = "closed_at > ?";

    private static final String OPEN =
            "UPDATE task_groups SET closed_by = NULL, opens_at = NULL, closed_at = NULL, lasting = 0 WHERE ";
    private static final String LOCK = "task groups";
    private static final int MOST_LISTED = 256;

    private final Transaction transaction;
    private final Sql sql;

    /** A group, with a rank that none of its tasks goes before. */
    public record OpenGroup(TaskGroup group, Rank rank) {}

    /**
     * Why a group is closed.
     *
     * @param lasting whether waiting for it is of no use
     */
    public record Closure(String limiter, long until, boolean lasting) {}

    /** Which groups a claimer takes from. No lanes means all. */
    public record Scope(boolean dispatcher, Collection<String> takers, Collection<String> lanes) {}

    public GroupTable(Transaction transaction) {
        this.transaction = transaction;
        sql = Sql.of(transaction);
    }

    /** Guards the groups, and the slots and rates of all resources. Its name sorts after that of every other lock. */
    public void lock() {
        transaction.dialect().lock(LOCK);
    }

    /**
     * Reopens what these limiters have closed. Where writers overlap, a claim may be about to close a group because it
     * cannot see this transaction yet. So a note is left for the next claim, which needs no lock and delays nobody.
     */
    public void reopen(Collection<String> limiters) {
        if (!transaction.dialect().writersOverlap()) {
            sql.updateIn(OPEN + "closed_by IN (?*)", limiters);
        } else {
            sql.insert(
                    "INSERT INTO reopenings (id, limiter)",
                    Sql.rows(
                            limiters,
                            limiter -> Sql.row(ThreadLocalRandom.current().nextLong(), limiter)),
                    "");
        }
    }

    /** Does what the notes of {@link #reopen} ask. */
    public void applyReopenings() {
        lock();
        List<Map.Entry<Long, String>> notes;
        do {
            notes = sql.list(
                    "SELECT id, limiter FROM reopenings LIMIT " + MOST_LISTED,
                    row -> Map.entry(row.getLong(1), row.getString(2)));
            sql.updateIn(
                    OPEN + "closed_by IN (?*)",
                    notes.stream().map(Map.Entry::getValue).distinct().toList());
            sql.updateIn(
                    "DELETE FROM reopenings WHERE id IN (?*)",
                    notes.stream().map(Map.Entry::getKey).toList());
        } while (notes.size() == MOST_LISTED);
    }

    /** For notes that concern no closed group. They must not pile up, but are not worth a wait for the lock. */
    public void applyReopeningsIfFree() {
        if (transaction.dialect().tryLock(LOCK)) {
            applyReopenings();
        }
    }

    public boolean anyReopeningMatters() {
        return sql.number("SELECT 1 FROM reopenings WHERE"
                        + " (SELECT 1 FROM task_groups WHERE closed_by = reopenings.limiter LIMIT 1) = 1 LIMIT 1")
                != 0;
    }

    public void reopenDue(long now) {
        lock();
        sql.send(OPEN + DUE, now);
        sql.send(OPEN + AHEAD, now + CLOCK_STEP_MILLIS);
    }

    /** For after a lane's settings have changed, which may also give its tasks to another kind of claimer. */
    public void followLane(String name, boolean hasCommand) {
        lock();
        sql.send(OPEN + "closed_by = ?", Limiters.lane(name));
        sql.send(
                "UPDATE task_groups SET dispatched = ? WHERE lane = ? AND taker = ? AND dispatched <> ?",
                hasCommand,
                name,
                Takers.UNTYPED,
                hasCommand);
    }

    /** For after a resource's settings have changed, which may be those of every name that starts with this one. */
    public void followResource(String name) {
        lock();
        String start = Limiters.resource(name);
        sql.send(
                OPEN + "closed_by >= ? AND substr(closed_by, 1, ?) = ?",
                start,
                start.codePointCount(0, start.length()),
                start);
    }

    /** Whether the lanes that this transaction has cached are still the board's. Ask it under the lock. */
    public boolean lanesAreCurrent() {
        return !transaction.dialect().writersOverlap()
                || sql.number("SELECT lanes_stamp FROM board") == transaction.lanesStamp();
    }

    /** A page of the open groups, best first. It may hold some of lanes outside a long scope. */
    public List<OpenGroup> open(Scope scope, int skipped, int most) {
        Condition where = within(scope, "closed_by IS NULL");
        return sql.list(
                "SELECT id, lane, taker, resources, priority, first_task FROM task_groups WHERE " + where.text()
                        + " ORDER BY priority DESC, first_task, id LIMIT " + most + " OFFSET " + skipped,
                row -> new OpenGroup(
                        new TaskGroup(
                                row.getLong(1), row.getString(2), row.getString(3), NameList.decode(row.getString(4))),
                        new Rank(row.getInt(5), row.getLong(6))),
                where.values());
    }

    /** Whether such a lane has tasks in a closed group that time or the end of a run will reopen. */
    public boolean anyWorthWaitingFor(Scope scope, @Nullable String batch, Predicate<String> lanes) {
        Condition where = within(scope, "lasting = 0 AND closed_by IS NOT NULL");
        String anyTask = "(SELECT 1 FROM tasks WHERE held_in = task_groups.id";
        if (batch == null) {
            where.and(anyTask + " LIMIT 1) = 1");
        } else {
            where.and(anyTask + " AND batch || '' = ? LIMIT 1) = 1", batch);
        }
        String from = " lane FROM task_groups WHERE " + where.text();
        // The first group nearly always decides.
        Optional<String> first = sql.first("SELECT" + from + " LIMIT 1", row -> row.getString(1), where.values());
        return first.isPresent()
                && (lanes.test(first.get())
                        || sql.list("SELECT DISTINCT" + from, row -> row.getString(1), where.values()).stream()
                                .anyMatch(lanes));
    }

    /** When time next reopens a group, or {@link #NEVER}. */
    public long nextOpening() {
        return sql.first(
                        "SELECT opens_at FROM task_groups WHERE opens_at IS NOT NULL ORDER BY opens_at LIMIT 1",
                        row -> row.getLong(1))
                .orElse(NEVER);
    }

    /** Stores the group as closed, or as open if there is no closure. */
    public void save(TaskGroup group, boolean dispatched, Rank rank, @Nullable Closure closure) {
        boolean timed = closure != null && closure.until() != NEVER;
        sql.send(
                "INSERT INTO task_groups (id, lane, taker, resources, dispatched, priority, first_task, closed_by,"
                        + " opens_at, closed_at, lasting) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
                        + " SET priority = excluded.priority, first_task = excluded.first_task,"
                        + " closed_by = excluded.closed_by, opens_at = excluded.opens_at,"
                        + " closed_at = excluded.closed_at, lasting = excluded.lasting",
                group.id(),
                group.lane(),
                group.taker(),
                NameList.encode(group.resources()),
                dispatched,
                rank.priority(),
                rank.id(),
                closure == null ? null : closure.limiter(),
                closure != null && timed ? closure.until() : null,
                timed ? transaction.now() : null,
                closure != null && closure.lasting());
    }

    public void delete(TaskGroup group) {
        sql.send("DELETE FROM task_groups WHERE id = ?", group.id());
    }

    private static Condition within(Scope scope, String state) {
        Condition where =
                new Condition("dispatched = ? AND " + state, scope.dispatcher()).andIn("taker", scope.takers());
        // The expression hides the index on lanes, which would make a claim sort the groups.
        return scope.lanes().isEmpty() || scope.lanes().size() > MOST_LISTED
                ? where
                : where.andIn("lane || ''", scope.lanes());
    }
}
