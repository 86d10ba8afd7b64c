package io.kanban.internal.maintenance.backup;

import java.util.List;

/**
 * What was done so that a restored board starts no work by itself: the tasks whose runs were interrupted, and the
 * lanes that are paused.
 */
public record RestoreEffects(List<Long> interrupted, List<String> pausedLanes) {}
