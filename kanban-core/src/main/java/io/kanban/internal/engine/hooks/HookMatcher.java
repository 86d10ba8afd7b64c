package io.kanban.internal.engine.hooks;

import io.kanban.Run;
import io.kanban.RunLog;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.triggers.DueWork;
import io.kanban.internal.maintenance.support.BoardDao;
import io.kanban.internal.store.fast.TickerSnapshot;
import io.kanban.internal.store.hooks.HookDao;
import io.kanban.internal.store.hooks.HookRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns events into deliveries. Each hook has a position in the event log, and one write creates the deliveries for a
 * page of events and moves the position past them. So a match is delivered once, however a process dies, and the writes
 * that make the events need not know of hooks.
 *
 * <p>The search and the payloads take no lock. The write that follows them first checks that the hook's row is unchanged,
 * which decides between processes that race.
 */
public final class HookMatcher implements DueWork {
    /** A step takes on no further hook once it has this many matches. */
    private static final int ENOUGH_MATCHES = 250;

    private final Engine engine;
    private final MatchDescriber describer;
    private Predicate<WriteContext> prepared = write -> false;

    /** What one hook found in the page of events after its position. */
    private record Scan(HookRow hook, List<HookMatch> matches, long lastId, boolean full, long now) {}

    /** What to write for a hook, if its row is still this one. */
    private record Advance(
            HookRow hook,
            Map<String, Notice> notices,
            long seenEventId,
            @Nullable Long gatherUntil,
            boolean more) {}

    private record Scans(List<Scan> scans, boolean leftHooksOut) {}

    public HookMatcher(Engine engine, Function<Run, RunLog> logs) {
        this.engine = engine;
        describer = new MatchDescriber(engine, logs);
    }

    @Override
    public OptionalLong dueAt(ReadContext context, TickerSnapshot snapshot) {
        if (!snapshot.anyHook()) {
            return OptionalLong.empty();
        }
        List<HookRow> hooks = HookRows.all(context);
        long lastEventId = context.transaction.dao(BoardDao.class).lastEventId();
        // The horizon costs more to find on a server, so it is asked for only if there is something new.
        long horizon = hooks.stream().anyMatch(hook -> dueAt(hook, lastEventId, context.now) == NOW)
                ? context.transaction.dialect().eventHorizon()
                : lastEventId;
        return hooks.stream()
                .mapToLong(hook -> dueAt(hook, horizon, context.now))
                .min();
    }

    @Override
    public void prepare() {
        prepared = nextStep();
    }

    @Override
    public boolean step(WriteContext write) {
        return prepared.test(write);
    }

    private Predicate<WriteContext> nextStep() {
        Scans found = engine.read(HookMatcher::scan);
        List<Advance> advances = found.scans().stream().map(this::plan).toList();
        return write -> record(write, advances) || found.leftHooksOut();
    }

    /** Creates every delivery that is due now. Unlike the ticker's calls, it is safe from any thread. */
    void catchUp() {
        for (boolean more = true; more; ) {
            Predicate<WriteContext> step = nextStep();
            more = engine.write(step::test);
        }
    }

    private static long dueAt(HookRow hook, long horizon, long now) {
        if (hook.paused() || hook.seenEventId() >= horizon) {
            return NEVER;
        }
        return isGathering(hook, now) ? Objects.requireNonNull(hook.gatherUntil()) : NOW;
    }

    /** A window that ends further off than its own length means that the clock was set back, and counts as over. */
    private static boolean isGathering(HookRow hook, long now) {
        Long until = hook.gatherUntil();
        return until != null && until > now && until <= now + Objects.requireNonNullElse(hook.gatherMs(), 0L);
    }

    /** The hooks that are furthest ahead go first, so that one with a long backlog delays no other. */
    private static Scans scan(ReadContext context) {
        long horizon = context.transaction.dialect().eventHorizon();
        List<HookRow> due = HookRows.all(context).stream()
                .filter(hook -> dueAt(hook, horizon, context.now) == NOW)
                .sorted(Comparator.comparingLong(HookRow::seenEventId).reversed())
                .toList();
        Map<Long, EventPage> pages = new HashMap<>();
        List<Scan> scans = new ArrayList<>();
        for (int matches = 0; scans.size() < due.size() && matches < ENOUGH_MATCHES; ) {
            HookRow hook = due.get(scans.size());
            EventPage page = pages.computeIfAbsent(hook.seenEventId(), after -> new EventPage(context, after));
            Scan scan = new Scan(hook, page.matches(hook), page.lastId(), page.isFull(), context.now);
            scans.add(scan);
            matches += scan.matches().size();
        }
        return new Scans(scans, scans.size() < due.size());
    }

    private Advance plan(Scan scan) {
        HookRow hook = scan.hook();
        Long window = hook.gatherMs();
        if (window == null || scan.matches().isEmpty()) {
            Map<String, Notice> notices = new LinkedHashMap<>();
            for (HookMatch match : scan.matches()) {
                describer.describe(match).ifPresent(notice -> notices.put(match.occasion(), notice));
            }
            return new Advance(hook, notices, scan.lastId(), null, scan.full());
        }
        long end = scan.matches().get(0).event().at() + window;
        if (hook.gatherUntil() == null && end > scan.now()) {
            // The position stays before the first match, so the event log itself holds what has been gathered.
            return new Advance(hook, Map.of(), hook.seenEventId(), Math.min(end, scan.now() + window), false);
        }
        return digest(scan, end);
    }

    /** Reads on, a page in each transaction, up to the first match that is later than the window. */
    private Advance digest(Scan first, long end) {
        HookRow hook = first.hook();
        Digest digest = new Digest();
        Scan scan = first;
        while (true) {
            for (HookMatch match : scan.matches()) {
                if (match.event().at() > end) {
                    return deliver(hook, digest, match.event().eventId() - 1);
                }
                digest.add(match);
            }
            if (!scan.full()) {
                return deliver(hook, digest, scan.lastId());
            }
            long after = scan.lastId();
            scan = engine.read(context -> {
                EventPage page = new EventPage(context, after);
                return new Scan(
                        hook, page.matches(hook), page.lastId(), page.isFull() && !page.endsAfter(end), context.now);
            });
        }
    }

    private Advance deliver(HookRow hook, Digest digest, long seenEventId) {
        return new Advance(hook, Map.of(digest.occasion(), digest.notice(describer)), seenEventId, null, true);
    }

    /** Returns whether any hook has more to do. */
    private static boolean record(WriteContext write, List<Advance> advances) {
        HookDao hooks = HookRows.lock(write);
        List<HookRow> current = HookRows.all(write);
        boolean more = false;
        for (Advance advance : advances) {
            boolean unchanged = current.contains(advance.hook());
            if (unchanged) {
                if (!advance.notices().isEmpty()) {
                    DeliveryCreator.create(write, advance.hook(), advance.notices());
                }
                hooks.setPosition(advance.hook().name(), advance.seenEventId(), advance.gatherUntil());
            }
            more |= advance.more() || !unchanged;
        }
        return more;
    }
}
