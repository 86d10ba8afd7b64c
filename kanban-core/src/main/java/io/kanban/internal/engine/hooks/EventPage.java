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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The next events after a given one, and what hooks match among them. Use it only in the read that made it. */
final class EventPage {
    private final HistoryDao history;
    private final long afterId;
    private final List<StatusChange> events;
    private final boolean upToDate;
    private @Nullable List<HookMatch> settlings;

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
                    .filter(match -> kinds.contains(match.kind()) && coversBatch(hook, match.event()))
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

    private boolean coversBatch(HookRow hook, StatusChange event) {
        return covers(hook, event)
                || history.batchHas(
                        Objects.requireNonNull(event.batch()),
                        Objects.requireNonNullElse(hook.lane(), ""),
                        hook.label() == null ? "" : NameList.needle(hook.label()));
    }

    private List<HookMatch> settlings() {
        if (settlings == null) {
            Map<String, List<StatusChange>> byBatch = new HashMap<>();
            for (StatusChange event : events) {
                if (event.batch() != null && event.status() != null) {
                    byBatch.computeIfAbsent(event.batch(), batch -> new ArrayList<>())
                            .add(event);
                }
            }
            settlings = byBatch.entrySet().stream()
                    .flatMap(batch -> new BatchHistory(history, batch.getKey())
                            .settlings(afterId, batch.getValue(), upToDate).stream())
                    .toList();
        }
        return settlings;
    }
}
