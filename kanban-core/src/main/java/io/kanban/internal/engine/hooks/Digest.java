package io.kanban.internal.engine.hooks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The matches of one burst. It counts them all and keeps only the first, so its size does not depend on the burst's. */
final class Digest {

    private static final int MOST_ITEMS = 20;

    /** No item is added beyond this, which keeps the payload below its limit of 1 MiB whatever its characters are. */
    private static final int MOST_ITEM_CHARS = 200_000;

    private final List<HookMatch> firstMatches = new ArrayList<>();
    private final Map<String, Long> counts = new LinkedHashMap<>();
    private long count;
    private long lastEventId;
    private long lastTime;

    void add(HookMatch match) {
        if (firstMatches.size() < MOST_ITEMS) {
            firstMatches.add(match);
        }
        counts.merge(match.kind(), 1L, Long::sum);
        count++;
        lastEventId = match.event().eventId();
        lastTime = match.event().at();
    }

    /** See {@link DeliveryCreator#create}. */
    String occasion() {
        return "digest " + firstMatches.get(0).event().eventId() + " " + lastEventId;
    }

    Notice notice(MatchDescriber describer) {
        List<Notice> items = new ArrayList<>();
        int chars = 0;
        for (int i = 0; i < firstMatches.size() && chars < MOST_ITEM_CHARS; i++) {
            Notice item = describer.describe(firstMatches.get(i)).orElse(null);
            if (item != null) {
                items.add(item);
                chars += item.payload("").length();
            }
        }
        String first = items.isEmpty() ? "" : items.get(0).text();
        String totals = counts.entrySet().stream()
                .map(kind -> kind.getValue() + " " + kind.getKey())
                .collect(Collectors.joining(", "));
        Map<String, Object> data = new LinkedHashMap<>();
        data.put("count", count);
        data.put("counts", counts);
        data.put("items", items.stream().map(Notice::fields).toList());
        return new Notice("digest", lastTime, count == 1 ? first : totals + ". The first: " + first, data);
    }
}
