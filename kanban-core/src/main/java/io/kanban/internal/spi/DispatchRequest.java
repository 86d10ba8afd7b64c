package io.kanban.internal.spi;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which tasks a dispatcher takes.
 *
 * @param lanes empty for all
 * @param batch null for all
 * @param slots how many to claim at most; 0 only records ends
 * @param excludedTasks tasks not to start, such as those with a process that the board no longer knows of
 */
public record DispatchRequest(List<String> lanes, @Nullable String batch, int slots, Set<Long> excludedTasks) {}
