package io.kanban.internal.engine.arrivals;

import io.kanban.ClaimLostException;
import io.kanban.ClaimRef;
import io.kanban.CreatedTask;
import io.kanban.NewTask;
import io.kanban.TransactionalTasks;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.tasks.ArrivingTasks;
import io.kanban.internal.engine.tasks.JoinedTaskFinder;
import io.kanban.internal.model.Arrival;
import io.kanban.internal.store.JoinedTransaction;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a caller can do inside a transaction of its own. See {@link Arrival} for how. */
public final class JoinedTasks implements TransactionalTasks {
    private final Engine engine;
    private final JoinedTransaction joined;

    public JoinedTasks(Engine engine, Connection connection) {
        Required.argument("connection", connection);
        this.engine = engine;
        joined = engine.store().join(connection);
        if (joined.knownFormat() < Arrival.FORMAT) {
            engine.write(write -> {
                write.requireFormat(Arrival.FORMAT, "work in the caller's transaction");
                return true;
            });
        }
    }

    @Override
    public CreatedTask create(NewTask task) {
        Required.argument("task", task);
        return engine.withKnownLanes(joined.asLastSeen())
                .flatMap(lastSeen -> ArrivingTasks.tryCreate(lastSeen, joined, task))
                .orElseGet(() -> createAll(List.of(task)).get(0));
    }

    @Override
    public List<CreatedTask> createAll(List<NewTask> tasks) {
        Required.argument("tasks", tasks);
        List<NewTask> fixed = List.copyOf(tasks);
        return run(context -> ArrivingTasks.create(context, joined, fixed));
    }

    @Override
    public void signal(String idOrKey, String name, @Nullable String payload) {
        checkSignal(idOrKey, name, payload);
        run(context -> announce(idOf(context, idOrKey), Arrival.SIGNAL, name, payload));
    }

    public static void checkSignal(String idOrKey, String name, @Nullable String payload) {
        Required.argument("idOrKey", idOrKey);
        Required.argument("name", name);
        Checks.reference("task", idOrKey);
        Checks.name("signal", name);
        if (payload != null) {
            Checks.text("payload", payload);
        }
    }

    /**
     * The task stays locked until the caller's transaction ends, so its claim cannot be lost in between. Whoever ends the
     * run in another way afterwards first looks for this arrival.
     */
    public void complete(ClaimRef claim, @Nullable String result) {
        Required.argument("claim", claim);
        String token = claim.token().orElseThrow(() -> Checks.invalid("this needs the token of a claim"));
        if (result != null) {
            Checks.text("result", result);
        }
        long id = claim.taskId();
        run(context -> {
            ReadContext.inOrder(List.of(id), context.tasks.lockOutlines(List.of(id)));
            if (context.openRun(claim).isEmpty()) {
                throw new ClaimLostException("the token for task " + id + " is not current");
            }
            return announce(id, Arrival.COMPLETION, token, result);
        });
    }

    private static long idOf(ReadContext context, String idOrKey) {
        JoinedTaskFinder finder = new JoinedTaskFinder(context);
        if (Checks.isId(idOrKey)) {
            List<Long> id = List.of(Checks.id(idOrKey));
            return ReadContext.inOrder(id, finder.readOutlines(id)).get(0).id;
        }
        return Optional.ofNullable(finder.idsOfKeys(List.of(idOrKey)).get(idOrKey))
                .orElseThrow(() -> ReadContext.noSuchTask("'" + idOrKey + "'"));
    }

    private boolean announce(long taskId, String kind, String name, @Nullable String text) {
        joined.announce(List.of(new Arrival(0, taskId, kind, engine.actor(), name, text)));
        return true;
    }

    private <T> T run(Function<ReadContext, T> useCase) {
        return joined.run(transaction -> useCase.apply(engine.contextOf(transaction)));
    }
}
