package io.kanban.internal.engine.hooks;

import io.kanban.TaskStatus;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.maintenance.support.BoardDao;
import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.store.NameList;
import io.kanban.internal.store.hooks.HistoryDao;
import io.kanban.internal.store.hooks.HookRow;
import io.kanban.internal.store.hooks.StatusChange;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The next events after a given one, and what hooks match among them. Use it only in the read that made it. */
final class EventPage {
    private final HistoryDao history;
    private final long afterId;
    private final List<StatusChange> events;
    private final boolean upToDate;
    private @Nullable List<HookMatch> settlings;
    private @Nullable Set<String> behindAPerson;

    EventPage(ReadContext context, long afterId) {
        this.afterId = afterId;
        history = context.transaction.dao(HistoryDao.class);
        events = history.page(afterId, context.transaction.dialect().eventHorizon());
        upToDate = lastId() >= context.transaction.dao(BoardDao.class).lastEventId();
    }

    long lastId() {
        return events.isEmpty() ? afterId : events.get(events.size() - 1).eventId();
    }

    boolean isFull() {
        return events.size() == HistoryDao.PAGE_EVENTS;
    }

    /** Whether the page reaches beyond this time. */
    boolean endsAfter(long time) {
        return !events.isEmpty() && events.get(events.size() - 1).at() > time;
    }

    /** In the order of their events. */
    List<HookMatch> matches(HookRow hook) {
        List<String> kinds = hook.kindList();
        List<HookMatch> matches = new ArrayList<>();
        for (StatusChange event : events) {
            String kind = kindOf(event);
            if (kind != null && kinds.contains(kind) && (event.taskId() == 0 || covers(hook, event))) {
                matches.add(new HookMatch(kind, event, null));
            }
        }
        if (kinds.contains(BatchHistory.DONE) || kinds.contains(BatchHistory.FAILED)) {
            settlings().stream()
                    .filter(match -> kinds.contains(match.kind()) && coversBatch(hook, match))
                    .forEach(matches::add);
            matches.sort(Comparator.comparingLong(match -> match.event().eventId()));
        }
        return matches;
    }

    /** An event can repeat a task's status, as an edit does, and that is no match. */
    private static @Nullable String kindOf(StatusChange event) {
        if (event.taskId() == 0) {
            return event.kind().equals(HistoryDao.SCHEDULE_SKIPPED) ? event.kind() : null;
        }
        TaskStatus status = event.status();
        return status == null
                        || status == event.previous()
                        || event.initial()
                        || DeliveryNames.isDeliveryKey(event.key())
                ? null
                : status.toString();
    }

    private static boolean covers(HookRow hook, StatusChange event) {
        return (hook.lane() == null || hook.lane().equals(event.lane()))
                && (hook.label() == null || event.labels().contains(hook.label()));
    }

    private boolean coversBatch(HookRow hook, HookMatch match) {
        String batch = Objects.requireNonNull(match.settling()).batch();
        return (batch.equals(match.event().batch()) && covers(hook, match.event()))
                || history.batchHas(
                        batch,
                        Objects.requireNonNullElse(hook.lane(), ""),
                        hook.label() == null ? "" : NameList.needle(hook.label()));
    }

    private List<HookMatch> settlings() {
        if (settlings == null) {
            List<StatusChange> changes =
                    events.stream().filter(event -> event.status() != null).toList();
            List<Long> withAPerson = changes.stream()
                    .filter(change -> !change.initial() && BatchHistory.involvesAPerson(change))
                    .map(StatusChange::taskId)
                    .toList();
            Set<String> behindThose = withAPerson.isEmpty() ? Set.of() : history.batchesBehind(withAPerson);
            settlings = Stream.concat(
                            changes.stream().map(StatusChange::batch).filter(Objects::nonNull), behindThose.stream())
                    .distinct()
                    .flatMap(batch -> new BatchHistory(history, batch)
                                    .settlings(afterId, changes, () -> behindThose.contains(batch) || mayBeStuck(batch))
                                    .stream())
                    .toList();
        }
        return settlings;
    }

    /** The board's present state speaks for the page only if nothing has happened since. */
    private boolean mayBeStuck(String batch) {
        if (!upToDate) {
            return true;
        }
        if (behindAPerson == null) {
            behindAPerson = history.batchesBehindAPerson();
        }
        return behindAPerson.contains(batch);
    }
}
