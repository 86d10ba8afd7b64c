package io.kanban.internal.store.fast;

import io.kanban.TaskStatus;
import io.kanban.internal.model.Limiters;
import io.kanban.internal.model.ResourceRow;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.ResourceColumns;
import io.kanban.internal.store.RunColumns;
import io.kanban.internal.store.Transaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a claim must know of a resource: its settings, the runs that hold it and the tasks that queue for it. From format
 * 2 on, {@code resource_users} lists the last two, and {@link TaskTable} and {@link RunTable} keep it up to date here.
 */
public final class ResourceTable {
    private static final String INSERT = "INSERT INTO resource_users (resource, holding, task)";
    private static final String DELETE = "DELETE FROM resource_users WHERE resource = ? AND holding = ? AND task = ?";

    private final Transaction transaction;
    private final Sql sql;

    public ResourceTable(Transaction transaction) {
        this.transaction = transaction;
        sql = Sql.of(transaction);
    }

    /** The settings of this name, else those of its longest prefix, else the defaults. */
    public ResourceRow settingsFor(String name) {
        int format = transaction.format();
        String select = "SELECT " + ResourceColumns.of(format) + " FROM resources WHERE ";
        Sql.RowReader<ResourceRow> reader = row -> ResourceColumns.read(row, format);
        List<ResourceRow> matches = format < 2
                ? sql.list(select + "name = ?", reader, name)
                : sql.list(
                        select + "name = ? UNION ALL " + select
                                + "prefix = 1 AND name < ? AND substr(?, 1, length(name)) = name",
                        reader,
                        name,
                        name,
                        name);
        return matches.stream()
                .max(Comparator.comparingInt(match -> match.name.length()))
                .orElseGet(() -> new ResourceRow(name));
    }

    public List<ResourceRow> allSettings() {
        int format = transaction.format();
        return sql.list(
                "SELECT " + ResourceColumns.of(format) + " FROM resources", row -> ResourceColumns.read(row, format));
    }

    public int holders(String name) {
        return (int)
                (transaction.format() >= 2
                        ? sql.number("SELECT count(*) FROM resource_users WHERE resource = ? AND holding = 1", name)
                        : sql.number(
                                "SELECT count(*) FROM runs WHERE " + RunColumns.HOLDING + " AND "
                                        + NameList.contains("resources", "?"),
                                NameList.needle(name)));
    }

    /** The lowest id above {@code after} among the tasks that queue for the resource, or 0 if there is none. */
    public long firstQueued(String name, long after) {
        return sql.number(
                "SELECT task FROM resource_users WHERE resource = ? AND holding = 0 AND task > ? ORDER BY task LIMIT 1",
                name,
                after);
    }

    /** Follows tasks that have just been written. */
    void followTasks(Collection<TaskRow> tasks) {
        List<@Nullable Object[]> joined = new ArrayList<>(0);
        List<@Nullable Object[]> left = new ArrayList<>(0);
        Set<String> shortened = new HashSet<>();
        for (TaskRow task : tasks) {
            List<String> queues = task.resourceQueues();
            if (queues.equals(task.storedResourceQueues)) {
                continue;
            }
            for (String resource : task.storedResourceQueues) {
                left.add(Sql.row(resource, 0, task.id));
                // A claim itself sees to the tasks behind the one that it starts.
                if (task.status() != TaskStatus.RUNNING) {
                    shortened.add(Limiters.resource(resource));
                }
            }
            queues.forEach(resource -> joined.add(Sql.row(resource, 0, task.id)));
            task.storedResourceQueues = queues;
        }
        write(left, joined, shortened);
    }

    /** Follows runs that have just been written. */
    void followRuns(Collection<RunRow> runs) {
        List<@Nullable Object[]> taken = new ArrayList<>(0);
        List<@Nullable Object[]> returned = new ArrayList<>(0);
        Set<String> freed = new HashSet<>();
        for (RunRow run : runs) {
            if (run.holding != run.storedAsHolding) {
                for (String resource : run.resources) {
                    (run.holding ? taken : returned).add(Sql.row(resource, 1, run.taskId));
                    if (!run.holding) {
                        freed.add(Limiters.resource(resource));
                    }
                }
                run.storedAsHolding = run.holding;
            }
        }
        write(returned, taken, freed);
    }

    private void write(List<@Nullable Object[]> removed, List<@Nullable Object[]> added, Set<String> eased) {
        if ((!removed.isEmpty() || !added.isEmpty()) && transaction.format() >= 2) {
            sql.updateEach(DELETE, removed);
            sql.insert(INSERT, added, " ON CONFLICT DO NOTHING");
            new GroupTable(transaction).reopen(eased);
        }
    }
}
