package io.kanban.internal.maintenance.backup;

import java.util.List;

/** What bringing a restored board to rest did: the tasks whose runs were interrupted, and the lanes that are paused. */
public record RestoreEffects(List<Long> interrupted, List<String> pausedLanes) {}
