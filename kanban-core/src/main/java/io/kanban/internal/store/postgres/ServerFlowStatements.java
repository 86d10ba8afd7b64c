package io.kanban.internal.store.postgres;

import io.kanban.Claim;
import io.kanban.EventKinds;
import io.kanban.KanbanException;
import io.kanban.internal.model.Arrival;
import io.kanban.internal.model.FlowState;
import io.kanban.internal.store.FlatJson;
import io.kanban.internal.store.FlowStatements;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.fast.Sql;
import io.kanban.internal.store.postgres.statements.SchemaNames;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Sends each statement as a transaction of its own. None needs a receipt, because the only write may be repeated. None
 * checks the board's id, because no other board has the claim's token.
 */
final class ServerFlowStatements implements FlowStatements {
    /** These last until the statement that follows has ended. {@link BorrowedConnection} has the reasons for them. */
    private static final String SETTINGS = "SELECT set_config('enable_seqscan', 'off', true),"
            + " set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true)";

    private final ServerCalls server;
    private final TransactionHeader header;
    private final ServerWakeups wakeups;
    private final LongSupplier clock;
    private final String findStep;
    private final String storeStep;
    private final String findAnswer;

    ServerFlowStatements(ServerCalls server, TransactionHeader header, ServerWakeups wakeups, LongSupplier clock) {
        this.server = server;
        this.header = header;
        this.wakeups = wakeups;
        this.clock = clock;
        SchemaNames names = new SchemaNames(server.quotedSchema());
        String openRun = "run.id = ? AND run.token = ? AND run.outcome IS NULL";
        String stillHeld = openRun + " AND (SELECT id FROM " + names.table("arrivals")
                + " WHERE task_id = run.task_id AND kind = '" + Arrival.COMPLETION + "' LIMIT 1) IS NULL";
        findStep = "SELECT step.key, step.size, step.output, step.finished_at IS NOT NULL FROM " + names.table("runs")
                + " run LEFT JOIN " + names.table("flow_steps")
                + " step ON step.task_id = run.task_id AND step.name = ? WHERE " + stillHeld;
        findAnswer = "SELECT kind, signal, state, (SELECT payload FROM " + names.table("flow_signals")
                + " WHERE task_id = wait.task_id AND name = wait.signal) FROM " + names.table("runs") + " run JOIN "
                + names.table("flow_waits") + " wait USING (task_id)"
                + " WHERE name = ? AND wait.number = ? AND state <> 'pending' AND " + stillHeld;
        // The task's row is tested again once it is locked, and the run's is not. So the task says whether the run is
        // still its current one.
        storeStep = "WITH held AS (SELECT id FROM " + names.table("tasks")
                + " WHERE id = ? AND status = 'running' AND run_count = ? AND (flow & " + FlowState.USED + ") > 0"
                + " AND EXISTS (SELECT FROM " + names.table("runs") + " run WHERE " + openRun + ")"
                + " AND (SELECT format FROM " + names.table("board_format") + ") = " + Store.FORMAT
                + " AND current_setting('synchronous_commit') <> 'off' FOR NO KEY UPDATE SKIP LOCKED),"
                + " stored AS (INSERT INTO " + names.table("flow_steps")
                + " (task_id, name, key, run, started_at, finished_at, size, output)"
                + " SELECT id, ?, ?, ?, ?, ?, ?, ? FROM held ON CONFLICT DO NOTHING RETURNING task_id),"
                + " marked AS MATERIALIZED (SELECT task_id, " + EventHorizon.marker(names.id("events"))
                + " FROM stored, " + names.table("event_ids") + ")"
                + " INSERT INTO " + names.table("events") + " (task_id, run_id, kind, actor, at, data)"
                + " SELECT task_id, ?, '" + EventKinds.STEP + "', ?, ?, ? FROM marked RETURNING id";
    }

    @Override
    public OptionalLong now() {
        return OptionalLong.of(clock.getAsLong());
    }

    @Override
    public Optional<FoundStep> findStep(Claim claim, String name) {
        return first(
                findStep,
                row -> new FoundStep(
                        clock.getAsLong(),
                        row.getString(1),
                        row.getLong(2),
                        row.getBoolean(4) ? row.getBytes(3) : null),
                name,
                claim.run().id(),
                claim.token());
    }

    /** It declines a step whose beginning is stored. Such a step has taken long, so a round trip matters little. */
    @Override
    public boolean storeStep(Claim claim, OpenStep step, byte[] output, String actor) {
        long now = clock.getAsLong();
        long run = claim.run().id();
        int number = claim.run().number();
        boolean stored = first(
                        storeStep,
                        row -> true,
                        claim.task().id(),
                        number,
                        run,
                        claim.token(),
                        step.name(),
                        step.key(),
                        number,
                        step.startedAt(),
                        now,
                        output.length,
                        output,
                        run,
                        actor,
                        now,
                        FlatJson.object(Map.of("name", step.name())))
                .isPresent();
        if (stored) {
            wakeups.signal();
        }
        return stored;
    }

    @Override
    public Optional<AnsweredWait> findAnswer(Claim claim, String name, int number) {
        return first(
                findAnswer,
                row -> new AnsweredWait(row.getString(1), row.getString(2), row.getString(3), row.getString(4)),
                name,
                number,
                claim.run().id(),
                claim.token());
    }

    private <T> Optional<T> first(String statement, Sql.RowReader<T> reader, @Nullable Object... values) {
        if (header.lastFormat() != Store.FORMAT) {
            return Optional.empty();
        }
        try (BorrowedConnection session = server.session(false)) {
            session.sql().later(SETTINGS);
            return session.sql().first(statement, reader, values);
        } catch (ServerFailure | KanbanException failed) {
            LoggerFactory.getLogger(ServerFlowStatements.class).debug("a transaction has to do this", failed);
            return Optional.empty();
        }
    }
}
