package io.kanban.internal.maintenance.support;

import io.kanban.internal.cron.FiringName;
import io.kanban.internal.store.NameList;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.sqlobject.statement.SqlBatch;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jdbi.v3.sqlobject.statement.UseRowMapper;

/** Computes what claims keep about limits from the tasks and the runs, for a board whose derived tables are empty. */
public interface ResourceUserDao {
    /** The condition of {@link TaskRow#resourceQueues}, over a row of tasks. */
    String QUEUES = "(status IN ('ready', 'blocked') OR (status = 'todo' AND ready_at IN (retry_at, not_before)"
            + " AND ready_at <> " + FiringName.QUEUED + "))";

    record User(long task, List<String> resources) {}

    default void rebuild() {
        releaseHeldTasks();
        insertAll(holders(), 1);
        for (List<User> page = queued(0);
                !page.isEmpty();
                page = queued(page.get(page.size() - 1).task())) {
            insertAll(page, 0);
        }
    }

    @SqlUpdate("UPDATE tasks SET held_in = NULL WHERE held_in IS NOT NULL")
    void releaseHeldTasks();

    @SqlQuery("SELECT task_id, resources FROM runs WHERE holding = 1 AND resources IS NOT NULL")
    @UseRowMapper(UserMapper.class)
    List<User> holders();

    @SqlQuery("SELECT id, resources FROM tasks WHERE id > :after AND resources IS NOT NULL AND " + QUEUES
            + " ORDER BY id LIMIT 256")
    @UseRowMapper(UserMapper.class)
    List<User> queued(long after);

    @SqlBatch(
            "INSERT INTO resource_users (resource, holding, task) VALUES (:resource, :holding, :task) ON CONFLICT DO NOTHING")
    void insert(List<String> resource, int holding, List<Long> task);

    private void insertAll(List<User> users, int holding) {
        List<String> resources = new ArrayList<>();
        List<Long> tasks = new ArrayList<>();
        for (User user : users) {
            resources.addAll(user.resources());
            tasks.addAll(Collections.nCopies(user.resources().size(), user.task()));
        }
        insert(resources, holding, tasks);
    }

    final class UserMapper implements RowMapper<User> {
        @Override
        public User map(ResultSet row, StatementContext context) throws SQLException {
            return new User(row.getLong(1), NameList.decode(row.getString(2)));
        }
    }
}
