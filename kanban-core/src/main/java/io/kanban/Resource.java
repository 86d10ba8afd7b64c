package io.kanban;

import java.util.Optional;

/** A named limit, such as a GPU, on how many runs may use something at once. */
public interface Resource {
    /** The resource's name. */
    String name();

    /** The number of slots. */
    int limit();

    /** The number of slots taken. */
    int inUse();

    /** How many runs may start in a window. */
    default Optional<Rate> rate() {
        return Optional.empty();
    }

    /** How many starts count against its rate now. */
    default int recentStarts() {
        return 0;
    }

    /** Whether it stands for each resource whose name starts with its own. Its counts are then sums over those. */
    default boolean prefix() {
        return false;
    }

    /** Whether its tasks start in the order of their ids. */
    default boolean ordered() {
        return false;
    }

    /** How many tasks name it and are ready, blocked, or waiting for their start time or the end of a back-off. */
    default long queued() {
        return 0;
    }
}
