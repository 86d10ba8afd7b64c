package io.kanban.internal.engine.admission;

import io.kanban.Rate;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.Edge;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.model.TaskRow;
import io.kanban.internal.rules.ParentState;
import io.kanban.internal.spi.Overviews;
import io.kanban.internal.store.overview.RelativeQueries;
import io.kanban.internal.text.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts into words why a task cannot start, and looks up the tasks that hold it up. */
public final class Reasons {
    static final Reason VERIFY_WITHOUT_COMMAND =
            Reason.of("no_command", "has verify but no command, so nothing can take it: give it or its lane a command");

    private static final int MOST_NAMED = 10;

    private final ReadContext context;

    public Reasons(ReadContext context) {
        this.context = context;
    }

    /** A reason whose message is {@code lead}, followed by those of the task's parents that matter. */
    public Reason parents(TaskRow task, String code, String lead, BiPredicate<Edge, ParentState> matters) {
        List<Edge> edges = context.edges.toChildren(List.of(task.id));
        Map<Long, TaskRow> parents = ReadContext.byId(
                context.tasks.readOutlines(edges.stream().map(Edge::parent).toList()));
        List<Long> ids = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Edge edge : edges) {
            TaskRow parent = Objects.requireNonNull(parents.get(edge.parent()));
            if (matters.test(edge, ParentState.of(parent))) {
                ids.add(edge.parent());
                names.add(edge.parent() + " (" + parent.statusAt(context.now) + ")");
            }
        }
        return new Reason(code, lead + tasks(names), List.copyOf(ids), null);
    }

    /** A reason that names the parents that the task waits for, or else those that it needs and that did not succeed. */
    public Reason parentsInTheWay(TaskRow task, String code, String lead, boolean broken) {
        if (task.parentCount <= Overviews.MOST_RELATIVES || !context.isForViews()) {
            return parents(
                    task, code, lead, (edge, parent) -> broken ? parent.skips(edge.mustSucceed()) : parent.open > 0);
        }
        long count = broken ? task.brokenParents : task.openParents;
        List<TaskRow> some = context.tasks.readOutlines(new RelativeQueries(context.transaction)
                .lastParentsInTheWay(task.id, broken, (int) Math.min(count, MOST_NAMED)));
        List<String> names = some.stream()
                .map(parent -> parent.id + " (" + parent.statusAt(context.now) + ")")
                .toList();
        String more = count > some.size() ? " and " + (count - some.size()) + " more" : "";
        return new Reason(
                code,
                lead + tasks(names) + more,
                some.stream().map(parent -> parent.id).toList(),
                null);
    }

    /** Such as "for another 5m". */
    public String until(@Nullable Long time) {
        return time == null ? "for an unknown time" : "for another " + span(time - context.now);
    }

    public static String span(long millis) {
        return Durations.roughly(Duration.ofMillis(Math.max(0, millis)));
    }

    /** Such as "task 4" or "tasks 4, 7". A long list ends with a count. */
    public static String tasks(List<?> names) {
        List<String> named =
                names.stream().limit(MOST_NAMED).map(String::valueOf).toList();
        String more = names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "";
        return (names.size() == 1 ? "task " : "tasks ") + String.join(", ", named) + more;
    }

    Reason readyTooEarly(TaskRow task) {
        return parents(
                task,
                "parents",
                "is stored as ready, which `kanban doctor` reports, but waits for ",
                (edge, parent) -> parent.open > 0 || parent.skips(edge.mustSucceed()));
    }

    Reason processesRemain(TaskRow task, long owner) {
        String whose = owner == task.id ? "its last attempt" : "task " + owner;
        RunRow run = context.runs.holdingOf(List.of(owner)).get(owner);
        return new Reason(
                "processes_remain",
                run != null && run.handlerLingers()
                        ? "waits until the handler of " + whose + " has returned"
                        : "waits until a dispatcher has seen the processes of " + whose + " end",
                List.of(owner),
                null);
    }

    Reason lanePaused(LaneRow lane) {
        return Reason.of(
                "lane_paused",
                "is ready, but lane " + lane.name + " is paused" + (lane.paused ? "" : " " + until(lane.pausedUntil)));
    }

    Reason rateSpent(String code, String limiter, Rate rate, long until) {
        return Reason.of(code, "is ready, but " + limiter + " has used up its rate of " + rate + ", " + until(until));
    }

    Reason outOfOrder(String resource, long first) {
        return new Reason(
                "resource_order",
                "is ready, but resource " + resource + " is ordered, and task " + first + " ("
                        + context.task(first).statusAt(context.now) + ") goes first",
                List.of(first),
                null);
    }

    Reason laneCooling(LaneRow lane) {
        return Reason.of(
                "lane_cooling",
                "is ready, but lane " + lane.name + " cools down after an exit 75, " + until(lane.coolingUntil));
    }

    Reason laneFull(LaneRow lane) {
        return full(
                "lane_full",
                "is ready, but lane " + lane.name + " is at its limit of " + lane.limit,
                run -> run.lane.equals(lane.name));
    }

    Reason resourceFull(String name, int limit) {
        return full(
                "resource_full",
                "is ready, but resource " + name + " is at its limit of " + limit,
                run -> run.resources.contains(name));
    }

    Reason otherHost(TaskRow task) {
        String host = context.runs
                .numbered(task.id, task.runCount)
                .map(run -> "host " + run.host)
                .orElse("its base task's host");
        return Reason.of(
                "other_host",
                "is ready, and waits for the dispatcher on " + host
                        + ", which holds its workspace. If that host is gone, `kanban edit " + task.id
                        + " --workspace KIND` starts afresh elsewhere");
    }

    private Reason full(String code, String message, Predicate<RunRow> uses) {
        List<Long> holders = context.runs.holding().stream()
                .filter(uses)
                .map(run -> run.taskId)
                .sorted()
                .toList();
        return new Reason(code, holders.isEmpty() ? message : message + ", taken by " + tasks(holders), holders, null);
    }
}
