package io.kanban.internal.engine.admission;

import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.model.LaneRow;
import io.kanban.internal.model.Rank;
import io.kanban.internal.model.Takers;
import io.kanban.internal.model.TaskGroup;
import io.kanban.internal.store.fast.GroupTable;
import io.kanban.internal.store.fast.QueueSnapshot;
import io.kanban.internal.store.fast.ReadyQueue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The queues and the open groups that one claimer takes from, in the order of their best tasks. A source is read only
 * when its turn comes, so a claim costs the same however many there are.
 */
final class TaskSources {
    private static final int FIRST_GROUP_PAGE = 4;

    /** A queue or a group, with a rank that none of its remaining tasks goes before. */
    static final class Source {
        final ReadyQueue queue;

        /** Null for the queue that all lanes share. */
        final @Nullable String lane;

        final @Nullable TaskGroup group;
        Rank rank;

        /** In the group of an ordered resource: the last task that was offered. */
        long lastTurn;

        private Source(ReadyQueue queue, @Nullable String lane, @Nullable TaskGroup group, Rank rank) {
            this.queue = queue;
            this.lane = lane;
            this.group = group;
            this.rank = rank;
        }
    }

    private final ReadContext context;
    private final ClaimFilter filter;
    private final PriorityQueue<Source> sources = new PriorityQueue<>(Comparator.comparing(source -> source.rank));
    private boolean moreGroups;
    private int groupsRead;
    private Rank lastGroup = Rank.FIRST;

    TaskSources(ReadContext context, ClaimFilter filter, QueueSnapshot snapshot, Predicate<LaneRow> isOpen) {
        this.context = context;
        this.filter = filter;
        moreGroups = snapshot.mayHaveOpenGroups();
        Collection<String> lanes = snapshot.readyLanes();
        List<Source> queues = new ArrayList<>();
        if (snapshot.hasManyLanes() && !filter.lanes().isEmpty()) {
            lanes = filter.lanes();
        } else if (snapshot.hasManyLanes()) {
            lanes = List.of(ReadyQueue.UNSHARED_LANE);
            for (String taker : filter.takers()) {
                if (!filter.dispatcher() || !taker.equals(Takers.UNTYPED) || anyLaneHasACommand()) {
                    queues.add(new Source(
                            ReadyQueue.shared(context.transaction, taker, filter.batch()), null, null, Rank.FIRST));
                }
            }
        }
        for (String name : lanes) {
            LaneRow lane = context.lane(name);
            for (String taker : filter.takers()) {
                if (filter.covers(lane, taker) && isOpen.test(lane)) {
                    queues.add(new Source(
                            ReadyQueue.ofLane(context.transaction, name, taker, filter.batch()),
                            name,
                            null,
                            Rank.FIRST));
                }
            }
        }
        addQueues(queues);
    }

    /** Whether there is one queue and nothing else, so that every task that is read is likely to be taken. */
    boolean isSingleQueue() {
        return sources.size() == 1 && !moreGroups;
    }

    /** Removes the source with the best rank. The caller puts it back if it has more to give. */
    @Nullable
    Source poll() {
        while (moreGroups && (sources.isEmpty() || sources.element().rank.compareTo(lastGroup) > 0)) {
            readGroups();
        }
        return sources.poll();
    }

    void putBack(Source source, Rank rank) {
        source.rank = rank;
        sources.add(source);
    }

    private boolean anyLaneHasACommand() {
        return context.lanes().values().stream().anyMatch(lane -> !lane.command.isEmpty());
    }

    /** One statement finds the best task of several queues, which spares a read of each that is empty or far behind. */
    private void addQueues(List<Source> queues) {
        if (queues.size() <= 2) {
            sources.addAll(queues);
        } else {
            ReadyQueue.heads(
                            context.transaction,
                            queues.stream().map(source -> source.queue).toList())
                    .forEach((index, rank) -> putBack(queues.get(index), rank));
        }
    }

    /** Groups are written only at the end of a claim, so counting the rows that were read finds the next page. */
    private void readGroups() {
        int most = Math.max(FIRST_GROUP_PAGE, groupsRead);
        List<GroupTable.OpenGroup> page = new GroupTable(context.transaction).open(filter.groups(), groupsRead, most);
        groupsRead += page.size();
        moreGroups = page.size() == most;
        for (GroupTable.OpenGroup open : page) {
            TaskGroup group = open.group();
            lastGroup = open.rank();
            if (filter.covers(context.lane(group.lane()), group.taker())) {
                sources.add(new Source(
                        ReadyQueue.ofGroup(context.transaction, group, filter.batch()),
                        group.lane(),
                        group,
                        open.rank()));
            }
        }
    }
}
