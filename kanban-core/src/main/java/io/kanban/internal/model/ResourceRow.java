package io.kanban.internal.model;

import io.kanban.Rate;
import org.jspecify.annotations.Nullable;

/** The settings that are stored under a resource's name or under a prefix of names. */
public final class ResourceRow {
    public final String name;

    /** A resource that was never given a limit is exclusive, which is the safe reading of naming it. */
    public int limit = 1;

    public @Nullable Rate rate;
    public boolean prefix;
    public boolean ordered;

    public ResourceRow(String name) {
        this.name = name;
    }

    /** Whether it has any of the settings that format 2 added. */
    public boolean hasNewerSettings() {
        return rate != null || prefix || ordered;
    }
}
