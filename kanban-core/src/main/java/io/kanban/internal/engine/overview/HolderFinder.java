package io.kanban.internal.engine.overview;

import io.kanban.Batch;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.spi.Overviews;
import io.kanban.internal.spi.Overviews.Holder;
import io.kanban.internal.store.dao.TaskFilter;
import io.kanban.internal.store.overview.HolderQueries;
import io.kanban.internal.store.overview.OutlineQueries;
import io.kanban.internal.store.overview.OutlineRow;
import io.kanban.internal.store.overview.SetCopy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the tasks that hold others up. */
final class HolderFinder {
    private static final int MOST_NAMED = 8;
    private static final int MOST_CAUSES = 5;
    private static final int MOST_CANDIDATES = 200;
    private static final int MOST_ALIKE = 3;

    /** The search begins from this many of the newest tasks of a status. */
    private static final int MOST_STARTS = 100;

    private static final List<TaskStatus> NEEDING_A_PERSON =
            List.of(TaskStatus.FAILED, TaskStatus.BLOCKED, TaskStatus.REVIEW, TaskStatus.TRIAGE);

    private static final Comparator<OutlineRow> NEWEST_FIRST =
            Comparator.comparingLong(OutlineRow::id).reversed();
    private static final Comparator<OutlineRow> AS_THEY_ENDED =
            Comparator.comparingLong(OutlineRow::endedAt).thenComparing(NEWEST_FIRST);

    private final ReadContext context;
    private final OutlineQueries outlines;
    private final HolderQueries walks;

    HolderFinder(ReadContext context) {
        this.context = context;
        outlines = new OutlineQueries(context.transaction, context.now);
        walks = new HolderQueries(context.transaction);
    }

    static boolean needsAPerson(TaskStatus status) {
        return NEEDING_A_PERSON.contains(status);
    }

    List<Holder> of(long task) {
        return counted(varied(walks.holdersOf(List.of(task), MOST_CANDIDATES))).toList();
    }

    /** The newest matches that wait or were skipped. */
    List<Long> waiting(TaskQuery matches) {
        return Stream.of(TaskStatus.TODO, TaskStatus.SKIPPED)
                .flatMap(status -> newest(matches, status, MOST_STARTS).stream())
                .toList();
    }

    /** It also asks the matches that need a person what they hold, since that may be older than the newest waiting. */
    List<Holder> among(TaskQuery matches, List<Long> waiting) {
        List<Holder> walked =
                counted(varied(walks.holdersOf(waiting, MOST_CANDIDATES))).toList();
        Set<Holder> holders = new LinkedHashSet<>();
        walked.stream().filter(holder -> needsAPerson(holder.task().status())).forEach(holders::add);
        for (TaskStatus status : NEEDING_A_PERSON) {
            if (holders.size() < MOST_NAMED) {
                counted(newest(matches, status, MOST_NAMED))
                        .filter(holder -> holder.holds() > 0)
                        .forEach(holders::add);
            }
        }
        holders.addAll(walked);
        return holders.stream().limit(MOST_NAMED).toList();
    }

    /** The first failures; then the tasks that wait for a person; then the other causes of skips, such as a cancel. */
    List<Holder> causes(Batch batch, SetCopy tasks) {
        Set<Long> ids = new LinkedHashSet<>();
        for (TaskStatus status : NEEDING_A_PERSON) {
            ids.addAll(first(
                    batch, tasks, status, status == TaskStatus.FAILED ? AS_THEY_ENDED : NEWEST_FIRST, MOST_CAUSES));
        }
        if (batch.isSettled()) {
            List<Long> held = Stream.of(TaskStatus.TODO, TaskStatus.SKIPPED)
                    .flatMap(status -> first(batch, tasks, status, NEWEST_FIRST, MOST_STARTS).stream())
                    .toList();
            ids.addAll(walks.holdersOf(held, MOST_CAUSES));
        }
        return counted(ids.stream().limit(MOST_CAUSES).toList()).toList();
    }

    private static List<Long> first(
            Batch batch, SetCopy tasks, TaskStatus status, Comparator<OutlineRow> order, int most) {
        int count = batch.counts().getOrDefault(status, 0L).intValue();
        return tasks.page(EnumSet.of(status), 0, count).stream()
                .sorted(order)
                .limit(most)
                .map(OutlineRow::id)
                .toList();
    }

    static Overviews.Outline outline(OutlineRow task) {
        boolean stopped = task.status() == TaskStatus.FAILED || task.status() == TaskStatus.BLOCKED;
        return new Overviews.Outline(task.id(), task.title(), task.status(), stopped ? task.error() : null);
    }

    /** The cells of one matrix, or the subtasks of one task, must leave room for the other holders. */
    private List<Long> varied(List<Long> ids) {
        Map<String, Integer> seen = new HashMap<>();
        List<Long> chosen = new ArrayList<>();
        for (OutlineRow task : outlines.byIds(ids)) {
            String group = task.matrix() != null
                    ? task.batch() + "/" + task.matrix()
                    : Long.toString(task.isSubtask() ? -task.spawner() : task.id());
            if (chosen.size() < MOST_NAMED && seen.merge(group, 1, Integer::sum) <= MOST_ALIKE) {
                chosen.add(task.id());
            }
        }
        return chosen;
    }

    private Stream<Holder> counted(List<Long> ids) {
        return outlines.byIds(ids).stream()
                .map(task -> new Holder(
                        outline(task), walks.heldBy(task.id(), task.status().isFinal(), Overviews.MOST_COUNTED)));
    }

    private List<Long> newest(TaskQuery matches, TaskStatus status, int most) {
        TaskQuery query = matches.toBuilder().status(status).newestFirst(true).build();
        return new TaskFilter(context.transaction, query, context.now).page(0, most);
    }
}
