package io.kanban;

import java.util.List;
import java.util.function.Consumer;

/** Lanes and resources. Their settings are stored in the board, and apply at once to every worker and dispatcher. */
public interface Lanes {
    /** Changes the given settings of a lane, and keeps the others. A lane needs no settings to be used. */
    Lane set(String name, Consumer<LaneSettings> change);

    /** The lanes that have settings or tasks, by name. */
    List<Lane> list();

    /** Stops claims from a lane. Running tasks go on. */
    Lane pause(String name);

    /** Allows claims from a lane again, and ends its cool-down. */
    Lane resume(String name);

    /** Removes a lane's settings, and returns the lane as it was. Refused while it has unfinished tasks. */
    Lane remove(String name);

    /** Sets how many runs may use a resource at once. A resource that was never set has one slot. */
    Resource setResource(String name, int limit);

    /** The resources that were set or are in use, by name. */
    List<Resource> resources();
}
