package io.kanban.internal.process;

/** What is known about a process. What cannot be known is never taken for death. */
public enum Liveness {
    ALIVE,
    DEAD,
    UNKNOWN
}
