package io.kanban.internal.model;

import org.jspecify.annotations.Nullable;

/**
 * What the rules need to know about a task's subtasks and waits, kept in the task's own row. A task that uses neither
 * has the defaults, and no statement is spent on it.
 */
public final class FlowState {
    /** The time at which a wait with no timeout ends. */
    public static final long NEVER = Long.MAX_VALUE;

    /** The task has a spawner. */
    public static final int SUBTASK = 1;

    /** The task has a row in {@code flows}. */
    public static final int USED = 2;

    /** A subtask that it has not awaited is unfinished. */
    public static final int SUBTASKS_OPEN = 4;

    /** A subtask that it has not awaited has ended without success. */
    public static final int SUBTASKS_BROKEN = 8;

    public static final int SUSPENDED = 16;

    /** The task is suspended, and the end of its subtasks wakes it. */
    public static final int AWAITS_SUBTASKS = 32;

    /** The task has succeeded since its steps, answers and subtasks were stored, so they are not replayed. */
    public static final int SUCCEEDED = 64;

    private int flags;
    private @Nullable Long spawnerId;
    private @Nullable Long wakeAt;
    private boolean changed;

    /** Takes the values that are stored. */
    public void load(int storedFlags, @Nullable Long storedSpawner, @Nullable Long storedWakeAt) {
        flags = storedFlags;
        spawnerId = storedSpawner;
        wakeAt = storedWakeAt;
    }

    public int flags() {
        return flags;
    }

    public boolean has(int flag) {
        return (flags & flag) != 0;
    }

    public void set(int flag, boolean on) {
        int next = on ? flags | flag : flags & ~flag;
        changed |= next != flags;
        flags = next;
    }

    public @Nullable Long spawnerId() {
        return spawnerId;
    }

    public void spawnedBy(long spawner) {
        spawnerId = spawner;
        set(SUBTASK, true);
    }

    /** When time alone ends the suspension, which may be {@link #NEVER}. Null if the task is not suspended. */
    public @Nullable Long wakeAt() {
        return wakeAt;
    }

    public void suspend(long until, boolean forSubtasks) {
        wakeAt = until;
        set(SUSPENDED, true);
        set(AWAITS_SUBTASKS, forSubtasks);
    }

    public void wake() {
        wakeAt = null;
        set(SUSPENDED | AWAITS_SUBTASKS, false);
    }

    /** Whether there is a change to write. The caller must write it. */
    public boolean takeChange() {
        boolean was = changed;
        changed = false;
        return was;
    }
}
