package io.kanban.internal.store.hooks;

import io.kanban.internal.model.DeliveryNames;
import io.kanban.internal.store.NameList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of {@code hooks}, whose columns the schema describes. */
public record HookRow(
        String name,
        String kinds,
        @Nullable String lane,
        @Nullable String label,
        @Nullable Long gatherMs,
        @Nullable String url,
        @Nullable String secretFile,
        @Nullable String toLane,
        String directory,
        boolean paused,
        @Nullable String pauseReason,
        long seenEventId,
        @Nullable Long gatherUntil) {

    /** The first format that has hooks. */
    public static final int FORMAT = 2;

    public List<String> kindList() {
        return NameList.decode(kinds);
    }

    /** The command itself is a setting of the hook's own lane. */
    public boolean runsCommand() {
        return url == null && toLane == null;
    }

    public String deliveryLane() {
        return toLane != null ? toLane : DeliveryNames.lane(name);
    }

    @Override
    public String toString() {
        return "hook " + name; // The URL may hold a secret.
    }
}
