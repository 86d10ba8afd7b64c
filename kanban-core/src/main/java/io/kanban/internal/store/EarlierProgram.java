package io.kanban.internal.store;

/**
 * A running program of an earlier release, which an upgrade would lock out.
 *
 * @param description names it for the user
 * @param pid its process id on this host, or 0 if that is not known
 * @param onThisBoard false if it is on the same server, but may just as well be using another board
 */
public record EarlierProgram(String description, long pid, boolean onThisBoard) {}
