package io.kanban.internal.process;

/** Whether a process is alive. Callers must never treat {@code UNKNOWN} as dead. */
public enum Liveness {
    ALIVE,
    DEAD,
    UNKNOWN
}
