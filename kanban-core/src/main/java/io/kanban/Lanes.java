package io.kanban;

import java.time.Duration;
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

    /** Stops claims from a lane for this long, in place of any pause that it is in. */
    Lane pause(String name, Duration length);

    /** Allows claims from a lane again, and ends its cool-down. */
    Lane resume(String name);

    /** Removes a lane's settings, and returns the lane as it was. Refused while it has unfinished tasks. */
    Lane remove(String name);

    /** Sets how many runs may use a resource at once. A resource that was never set has one slot. */
    Resource setResource(String name, int limit);

    /** Changes the given settings of a resource or of a prefix of names, and keeps the others. */
    Resource setResource(String name, Consumer<ResourceSettings> change);

    /** Removes the settings of a resource or a prefix, and returns it as it was. */
    Resource removeResource(String name);

    /** The resources that were set or are in use, and the 100 with the longest queues, by name. */
    List<Resource> resources();

    /** The ten resources with the longest queues, longest first. It counts every task that queues for a resource. */
    List<Resource> longestQueues();
}
