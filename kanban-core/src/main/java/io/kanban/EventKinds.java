package io.kanban;

/** The values of {@link Event#kind()}, apart from the {@link RunOutcomes}, which are kinds too. Later releases add more. */
public final class EventKinds {
    /** A task was created. */
    public static final String CREATED = "created";

    /** A task's definition was changed. */
    public static final String EDITED = "edited";

    /** A task gained a parent. */
    public static final String LINKED = "linked";

    /** A task lost a parent. */
    public static final String UNLINKED = "unlinked";

    /** A comment was added. */
    public static final String COMMENTED = "commented";

    /** A file was attached. */
    public static final String ATTACHED = "attached";

    /** A task can be claimed. */
    public static final String READY = "ready";

    /** A task waits again for a parent. */
    public static final String WAITING = "waiting";

    /** A parent that the task needs did not succeed. */
    public static final String SKIPPED = "skipped";

    /** A run began. */
    public static final String CLAIMED = "claimed";

    /** A worker left a note, or an operator forced a heartbeat. */
    public static final String HEARTBEAT = "heartbeat";

    /** A worker's success awaits verification. */
    public static final String REPORTED = "reported";

    /** The processes or the handler of a run that had its outcome have ended. */
    public static final String FREED = "freed";

    /** A task left triage. */
    public static final String PROMOTED = "promoted";

    /** A blocked task was let go on. */
    public static final String UNBLOCKED = "unblocked";

    /** A task was set to run again. */
    public static final String RETRIED = "retried";

    /** A task was hidden from lists. */
    public static final String ARCHIVED = "archived";

    /** A task passed its review. */
    public static final String APPROVED = "approved";

    /** A review sent the task back. */
    public static final String CHANGES_REQUESTED = "changes_requested";

    /** A worker that runs on after its outcome is to be ended. */
    public static final String OVERRULED = "overruled";

    /** A lane's settings were changed. */
    public static final String LANE_SET = "lane_set";

    /** A lane was paused. */
    public static final String LANE_PAUSED = "lane_paused";

    /** A lane was resumed. */
    public static final String LANE_RESUMED = "lane_resumed";

    /** A lane rests, because a worker asked to be tried later. */
    public static final String LANE_COOLING = "lane_cooling";

    /** A lane's settings were removed. */
    public static final String LANE_REMOVED = "lane_removed";

    /** A resource's settings were changed. */
    public static final String RESOURCE_SET = "resource_set";

    /** A resource's settings were removed. */
    public static final String RESOURCE_REMOVED = "resource_removed";

    /** A hook was added or replaced. */
    public static final String HOOK_SET = "hook_set";

    /** A hook was paused, by a person or by its receiver. */
    public static final String HOOK_PAUSED = "hook_paused";

    /** A hook was resumed. */
    public static final String HOOK_RESUMED = "hook_resumed";

    /** A hook was removed. */
    public static final String HOOK_REMOVED = "hook_removed";

    /** Old tasks or events were removed. */
    public static final String GC = "gc";

    /** The board was restored from a backup. */
    public static final String RESTORED = "restored";

    /** The board was recovered from damage. */
    public static final String RECOVERED = "recovered";

    /** The project was moved or copied. */
    public static final String RELOCATED = "relocated";

    /** The task spawned subtasks. */
    public static final String SPAWNED = "spawned";

    /** A step of the task was stored. */
    public static final String STEP = "step";

    /** The task was sent a signal. */
    public static final String SIGNALLED = "signalled";

    /** An attempt has ended, and this is how it left the task's worktree. */
    public static final String WORKTREE = "worktree";

    /** A merge has moved its target. */
    public static final String LANDED = "landed";

    /** A merge has failed, so the task needs a new approval. */
    public static final String APPROVAL_ENDED = "approval_ended";

    /** A schedule was created or changed. The event has no task. */
    public static final String SCHEDULE_SET = "schedule-set";

    /** A schedule was paused. The event has no task. */
    public static final String SCHEDULE_PAUSED = "schedule-paused";

    /** A schedule was resumed. The event has no task. */
    public static final String SCHEDULE_RESUMED = "schedule-resumed";

    /** A schedule was removed. The event has no task. */
    public static final String SCHEDULE_REMOVED = "schedule-removed";

    /** A schedule passed over some instants; {@code count} and {@code reason} say more. The event has no task. */
    public static final String SCHEDULE_SKIPPED = "schedule-skipped";

    /** A schedule created the task. */
    public static final String SCHEDULE_FIRED = "schedule-fired";

    /** A queued firing's turn has come. */
    public static final String DEQUEUED = "dequeued";

    private EventKinds() {}
}
