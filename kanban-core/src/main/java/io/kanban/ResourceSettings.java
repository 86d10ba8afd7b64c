package io.kanban;

import org.jspecify.annotations.Nullable;

/** The settings to change in {@link Lanes#setResource(String, java.util.function.Consumer)}. */
public interface ResourceSettings {
    /** The most runs that may use it at once; by default 1. */
    ResourceSettings limit(int limit);

    /** How many runs may start in a window; null for any number. */
    ResourceSettings rate(@Nullable Rate rate);

    /**
     * Whether the settings go to each resource whose name starts with this one, separately. Where several names match,
     * only the settings of the longest count.
     */
    ResourceSettings prefix(boolean prefix);

    /**
     * Whether its tasks start in the order of their ids, whatever their priorities. One that backs off, waits for its
     * start time or is blocked holds back the rest.
     */
    ResourceSettings ordered(boolean ordered);
}
