package io.kanban.internal.store.flow;

import io.kanban.internal.model.FlowState;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.sqlobject.config.RegisterConstructorMapper;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jspecify.annotations.Nullable;

/** The waits of tasks, and the signals that they are sent. Whoever changes one holds its task's lock. */
@RegisterConstructorMapper(WaitDao.WaitRow.class)
@RegisterConstructorMapper(WaitDao.SignalRow.class)
public interface WaitDao {
    String COLUMNS = "task_id, name, number, kind, signal, run, started_at, due_at, timeout_at, state";
    String SELECT = "SELECT " + COLUMNS + " FROM flow_waits WHERE task_id = :task";
    String THE_WAIT = " WHERE task_id = :taskId AND name = :name AND number = :number";

    /** A row of {@code flow_waits}, whose columns the schema describes. */
    record WaitRow(
            long taskId,
            String name,
            int number,
            String kind,
            @Nullable String signal,
            int run,
            long startedAt,
            @Nullable Long dueAt,
            @Nullable Long timeoutAt,
            String state) {
        /** When time alone answers it. */
        public long endsAt() {
            return Math.min(
                    Objects.requireNonNullElse(dueAt, FlowState.NEVER),
                    Objects.requireNonNullElse(timeoutAt, FlowState.NEVER));
        }
    }

    record SignalRow(String name, String sender, long sentAt) {}

    @SqlQuery(SELECT + " AND name = :name AND number = :number")
    Optional<WaitRow> find(long task, String name, int number);

    @SqlQuery(SELECT + " ORDER BY started_at, number, name")
    List<WaitRow> ofTask(long task);

    @SqlQuery(SELECT + " AND run = :run AND state = 'pending' ORDER BY started_at, number, name")
    List<WaitRow> pending(long task, int run);

    @SqlQuery(
            "SELECT coalesce(max(number), 0) FROM flow_waits WHERE task_id = :task AND name = :name AND run = :run AND state <> 'pending'")
    int lastAnswered(long task, String name, int run);

    @SqlUpdate("INSERT INTO flow_waits (" + COLUMNS
            + ") VALUES (:taskId, :name, :number, :kind, :signal, :run, :startedAt, :dueAt, :timeoutAt, :state)")
    void insert(@BindMethods WaitRow wait);

    @SqlUpdate("UPDATE flow_waits SET run = :newRun, state = :newState" + THE_WAIT)
    void update(@BindMethods WaitRow wait, int newRun, String newState);

    @SqlUpdate("DELETE FROM flow_waits WHERE task_id = :task")
    void deleteWaits(long task);

    /** Makes the task wait again wherever it has been told how its subtasks ended. */
    @SqlUpdate("DELETE FROM flow_waits WHERE task_id = :task AND kind = 'subtasks' AND state IN ('ok', 'failed')")
    void deleteAnswersAboutSubtasks(long task);

    @SqlQuery("SELECT sent_at FROM flow_signals WHERE task_id = :task AND name = :name")
    Optional<Long> sentAt(long task, String name);

    @SqlQuery("SELECT payload FROM flow_signals WHERE task_id = :task AND name = :name AND payload IS NOT NULL")
    Optional<String> payload(long task, String name);

    @SqlQuery("SELECT name, sender, sent_at FROM flow_signals WHERE task_id = :task ORDER BY sent_at, name")
    List<SignalRow> signals(long task);

    @SqlUpdate("DELETE FROM flow_signals WHERE task_id = :task")
    void deleteSignals(long task);
}
