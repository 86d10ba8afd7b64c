-- Turns format 1 into format 2. SQLite is given the script whole, inside the transaction that upgrades or creates the board.

-- One row for each time that the board was upgraded.
CREATE TABLE upgrades (
    to_format   INTEGER PRIMARY KEY,
    from_format INTEGER NOT NULL,
    upgraded_at INTEGER NOT NULL,
    actor       TEXT    NOT NULL,
    -- The path of the backup that was taken first. An upgrade on PostgreSQL takes none.
    backup      TEXT
) STRICT;

-- How a task's workspace is prepared, and whether its work is committed. COMMIT is a reserved word. The paths to copy
-- are stored like labels.
ALTER TABLE tasks ADD COLUMN setup TEXT;
ALTER TABLE tasks ADD COLUMN copy TEXT;
ALTER TABLE tasks ADD COLUMN commit_work INTEGER NOT NULL DEFAULT 0;

-- A lane's defaults for the columns of tasks that have the same names.
ALTER TABLE lanes ADD COLUMN workspace TEXT;
ALTER TABLE lanes ADD COLUMN setup TEXT;
ALTER TABLE lanes ADD COLUMN copy TEXT;
ALTER TABLE lanes ADD COLUMN commit_work INTEGER NOT NULL DEFAULT 0;
ALTER TABLE lanes ADD COLUMN verify TEXT;
ALTER TABLE lanes ADD COLUMN review INTEGER NOT NULL DEFAULT 0;
ALTER TABLE lanes ADD COLUMN env TEXT;

-- A task's latest approval to merge. While it is queued, the task's next run is the merge.
CREATE TABLE merges (
    task_id     INTEGER PRIMARY KEY REFERENCES tasks (id),
    state       TEXT NOT NULL CHECK (state IN ('queued', 'merged', 'sent_back', 'withdrawn')),
    -- Its place among the queued merges: lower goes first.
    place       INTEGER NOT NULL,
    -- The repository's path and the branch to move, which together name the queue.
    repository  TEXT NOT NULL,
    target      TEXT NOT NULL,
    approved    TEXT NOT NULL,
    squash      INTEGER NOT NULL,
    approved_at INTEGER NOT NULL,
    -- The target's commit before the merge and after it. Both are null until the work is in the target.
    onto        TEXT,
    landed      TEXT
) STRICT;

CREATE INDEX merges_queued ON merges (place) WHERE state = 'queued';

ALTER TABLE tasks ADD COLUMN type TEXT;

-- The group that a claim has moved this ready task to, because it could not start.
ALTER TABLE tasks ADD COLUMN held_in INTEGER;

-- A queue for each lane and each kind of claimer.
DROP INDEX tasks_queue;
CREATE INDEX tasks_queue ON tasks (
    lane, (CASE WHEN has_command = 1 THEN 'command' ELSE 'type ' || coalesce(type, '') END), priority DESC, id
) WHERE status = 'ready' AND held_in IS NULL;
-- One queue across the lanes, for when many have ready tasks. The expression keeps a single lane's query from using it.
CREATE INDEX tasks_shared_queue ON tasks (
    (CASE WHEN has_command = 1 THEN 'command' ELSE 'type ' || coalesce(type, '') END), priority DESC, id
) WHERE status = 'ready' AND held_in IS NULL AND lane || '' <> 'default';
CREATE INDEX tasks_held ON tasks (held_in, priority DESC, id) WHERE held_in IS NOT NULL;

CREATE INDEX runs_by_lease ON runs (lease_expires_at) WHERE holding = 1;
CREATE INDEX runs_watched ON runs (process) WHERE holding = 1 AND process IS NOT NULL;
CREATE INDEX runs_lingering ON runs (outcome) WHERE holding = 1 AND outcome IS NOT NULL;

ALTER TABLE lanes ADD COLUMN paused_until INTEGER;
ALTER TABLE lanes ADD COLUMN rate_runs INTEGER CHECK (rate_runs BETWEEN 1 AND 1000000);
ALTER TABLE lanes ADD COLUMN rate_period_ms INTEGER CHECK (rate_period_ms > 0);
ALTER TABLE lanes ADD COLUMN max_backoff_ms INTEGER;
ALTER TABLE lanes ADD COLUMN backoff_policy TEXT;

ALTER TABLE resources ADD COLUMN rate_runs INTEGER CHECK (rate_runs BETWEEN 1 AND 1000000);
ALTER TABLE resources ADD COLUMN rate_period_ms INTEGER CHECK (rate_period_ms > 0);
ALTER TABLE resources ADD COLUMN prefix INTEGER NOT NULL DEFAULT 0;
ALTER TABLE resources ADD COLUMN ordered INTEGER NOT NULL DEFAULT 0;
CREATE INDEX resources_prefixes ON resources (name) WHERE prefix = 1;

-- The recent starts under each rate. A limiter is "lane NAME" or "resource NAME".
CREATE TABLE rate_starts (
    limiter    TEXT NOT NULL,
    number     INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    PRIMARY KEY (limiter, number)
) STRICT, WITHOUT ROWID;

CREATE INDEX rate_starts_by_expiry ON rate_starts (expires_at);

-- The tasks that queue for each resource, and those whose runs hold it. A task that can be removed has no row here.
CREATE TABLE resource_users (
    resource TEXT NOT NULL,
    holding  INTEGER NOT NULL,
    task     INTEGER NOT NULL,
    PRIMARY KEY (resource, holding, task)
) STRICT, WITHOUT ROWID;

WITH RECURSIVE users AS (
    SELECT resources, 0 AS holding, id AS task FROM tasks WHERE resources IS NOT NULL
        AND (status IN ('ready', 'blocked') OR (status = 'todo' AND ready_at IN (retry_at, not_before)))
    UNION ALL SELECT resources, 1, task_id FROM runs WHERE resources IS NOT NULL AND holding = 1
), names (resource, rest, holding, task) AS (
    SELECT '', resources, holding, task FROM users
    UNION ALL SELECT substr(rest, 1, instr(rest, char(10)) - 1), substr(rest, instr(rest, char(10)) + 1), holding, task
    FROM names WHERE instr(rest, char(10)) > 0
)
INSERT INTO resource_users SELECT DISTINCT resource, holding, task FROM names WHERE resource <> '';

-- Held tasks that have the same lane and kind of claimer, and that all name these resources.
CREATE TABLE task_groups (
    id         INTEGER PRIMARY KEY,
    lane       TEXT NOT NULL,
    taker      TEXT NOT NULL,
    resources  TEXT,
    dispatched INTEGER NOT NULL,
    -- None of its tasks goes before a task with this priority and id.
    priority   INTEGER NOT NULL,
    first_task INTEGER NOT NULL,
    -- The limiter that they wait for. Null while the group is open.
    closed_by  TEXT,
    -- Both are set if time alone reopens it.
    closed_at  INTEGER,
    opens_at   INTEGER,
    -- Whether a claimer has no reason to wait for it.
    lasting    INTEGER NOT NULL
) STRICT;

CREATE INDEX task_groups_open ON task_groups (dispatched, priority DESC, first_task, id) WHERE closed_by IS NULL;
CREATE INDEX task_groups_closed ON task_groups (closed_by) WHERE closed_by IS NOT NULL;
CREATE INDEX task_groups_awaited ON task_groups (dispatched, taker) WHERE lasting = 0 AND closed_by IS NOT NULL;
CREATE INDEX task_groups_by_opening ON task_groups (opens_at) WHERE opens_at IS NOT NULL;
CREATE INDEX task_groups_by_closing ON task_groups (closed_at) WHERE closed_at IS NOT NULL;

-- The limiters whose groups the next claim must reopen. Only a board on PostgreSQL has rows here.
CREATE TABLE reopenings (
    id      INTEGER PRIMARY KEY,
    limiter TEXT NOT NULL
) STRICT;

-- Bits that FlowState names. They are 0 for a task that has no spawner, subtasks, steps, waits, signals or progress.
ALTER TABLE tasks ADD COLUMN flow INTEGER NOT NULL DEFAULT 0;
-- The task that spawned it, which may since have been removed.
ALTER TABLE tasks ADD COLUMN spawner_id INTEGER;
-- For a suspended task: when time alone wakes it. A wait with no timeout has the largest integer.
ALTER TABLE tasks ADD COLUMN wake_at INTEGER;

-- One row for each task that has had subtasks, steps, waits, signals or progress.
CREATE TABLE flows (
    task_id          INTEGER PRIMARY KEY REFERENCES tasks (id),
    -- It rises whenever the task forgets its steps, answers and subtasks.
    round            INTEGER NOT NULL,
    -- Subtasks that are unfinished, and that did not succeed. One that is done counts as its own unawaited subtasks do.
    open_subtasks    INTEGER NOT NULL CHECK (open_subtasks >= 0),
    broken_subtasks  INTEGER NOT NULL CHECK (broken_subtasks >= 0),
    -- The same, among the subtasks that the task has not awaited.
    open_unawaited   INTEGER NOT NULL CHECK (open_unawaited >= 0),
    broken_unawaited INTEGER NOT NULL CHECK (broken_unawaited >= 0),
    -- When a subtask last changed those counts.
    changed_at       INTEGER NOT NULL
) STRICT;

-- The subtasks that their spawners have not forgotten.
CREATE TABLE subtasks (
    task_id                INTEGER PRIMARY KEY REFERENCES tasks (id),
    spawner_id             INTEGER NOT NULL REFERENCES tasks (id),
    awaited                INTEGER NOT NULL,
    cancelled_with_spawner INTEGER NOT NULL,
    -- The number of the spawner's run that spawned it. If it has a start time: that last did so. 0 if that was in an earlier round.
    run                    INTEGER NOT NULL,
    -- A digest of the spawner, and the subtask's key or definition.
    fingerprint            TEXT    NOT NULL
) STRICT;

CREATE INDEX subtasks_spawner ON subtasks (spawner_id, task_id);
CREATE UNIQUE INDEX subtasks_fingerprint ON subtasks (fingerprint);

CREATE TABLE flow_steps (
    task_id     INTEGER NOT NULL REFERENCES tasks (id),
    name        TEXT    NOT NULL,
    key         TEXT    NOT NULL,
    -- The number of the last run that reached it.
    run         INTEGER NOT NULL,
    started_at  INTEGER NOT NULL,
    finished_at INTEGER,
    -- The length of the output. One that is over the limit is not kept.
    size        INTEGER NOT NULL,
    output      BLOB,
    PRIMARY KEY (task_id, name)
) STRICT;

CREATE TABLE flow_waits (
    task_id    INTEGER NOT NULL REFERENCES tasks (id),
    -- A wait that the user has named has the number 0. The others are named after what they wait for, and count from 1.
    name       TEXT    NOT NULL,
    number     INTEGER NOT NULL,
    kind       TEXT    NOT NULL,
    signal     TEXT,
    -- The number of the last run that asked for it.
    run        INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    due_at     INTEGER,
    timeout_at INTEGER,
    state      TEXT    NOT NULL,
    PRIMARY KEY (task_id, name, number)
) STRICT;

CREATE TABLE flow_signals (
    task_id INTEGER NOT NULL REFERENCES tasks (id),
    name    TEXT    NOT NULL,
    sender  TEXT    NOT NULL,
    sent_at INTEGER NOT NULL,
    payload TEXT,
    PRIMARY KEY (task_id, name)
) STRICT;

CREATE TABLE flow_progress (
    task_id     INTEGER PRIMARY KEY REFERENCES tasks (id),
    done        INTEGER NOT NULL,
    total       INTEGER,
    reported_at INTEGER NOT NULL,
    note        TEXT
) STRICT;

CREATE TABLE schedules (
    name           TEXT PRIMARY KEY,
    -- One of these two is set.
    cron           TEXT,
    every_ms       INTEGER,
    zone           TEXT    NOT NULL,
    missed         TEXT    NOT NULL,
    overlap        TEXT    NOT NULL,
    keep           INTEGER,
    paused         INTEGER NOT NULL,
    -- Every instant up to this time has been fired or skipped.
    handled_until  INTEGER NOT NULL,
    -- The first instant after that. Null while it is paused or behind.
    due_at         INTEGER,
    -- It has instants that are due, and waits for room in its queue.
    behind         INTEGER NOT NULL,
    -- The last instant that the clock fired, as opposed to a person. At first, when it was set.
    previous_at    INTEGER NOT NULL,
    -- What is left of a backfill that did not fit in the queue.
    backfill_after INTEGER,
    backfill_until INTEGER,
    -- When to look for old batches that `keep` no longer covers.
    trim_at        INTEGER,
    firing_count   INTEGER NOT NULL,
    last_skip      TEXT,
    -- The task that a firing creates: its two directories, and its other fields as a JSON object.
    cwd            TEXT,
    created_from   TEXT,
    task           TEXT    NOT NULL,
    CHECK ((cron IS NULL) <> (every_ms IS NULL))
) STRICT;

CREATE INDEX schedules_due ON schedules (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX schedules_handled ON schedules (handled_until);
CREATE INDEX schedules_backlog ON schedules (name) WHERE behind = 1 OR backfill_until IS NOT NULL;
CREATE INDEX schedules_trim ON schedules (trim_at) WHERE trim_at IS NOT NULL;

-- The instants that have fired. A row outlives its batch, so that a backfill does not repeat what gc has removed.
CREATE TABLE firings (
    schedule     TEXT    NOT NULL,
    scheduled_at INTEGER NOT NULL,
    PRIMARY KEY (schedule, scheduled_at)
) STRICT, WITHOUT ROWID;

-- The unfinished tasks of firings, and those that wait for their turn. Other tasks are in neither.
CREATE INDEX tasks_of_firings ON tasks (batch, status) WHERE batch LIKE '%@%' AND finished_at IS NULL;
CREATE INDEX tasks_queued ON tasks (batch) WHERE not_before = 253370764801000 AND finished_at IS NULL;

-- A hook delivers to its url, to its to_lane, or else to the command of the lane kanban.hook.NAME.
CREATE TABLE hooks (
    name          TEXT PRIMARY KEY,
    -- Names, each with a line feed before and after it.
    kinds         TEXT    NOT NULL,
    lane          TEXT,
    label         TEXT,
    gather_ms     INTEGER CHECK (gather_ms > 0),
    url           TEXT,
    secret_file   TEXT,
    to_lane       TEXT,
    -- Where its deliveries' commands start.
    directory     TEXT    NOT NULL,
    paused        INTEGER NOT NULL,
    -- Set if the receiver asked for the pause.
    pause_reason  TEXT,
    -- Every match up to this event has its delivery, and no later one has.
    seen_event_id INTEGER NOT NULL,
    -- When the matches that it is gathering become a digest.
    gather_until  INTEGER
) STRICT;

-- The library workers that are running, or have fallen silent and may still hold tasks.
CREATE TABLE workers (
    -- The claimer of its runs.
    id          TEXT    PRIMARY KEY,
    name        TEXT    NOT NULL,
    host        TEXT    NOT NULL,
    process     TEXT    NOT NULL,
    concurrency INTEGER NOT NULL,
    lanes       TEXT,
    types       TEXT,
    -- Whether it takes tasks that have no type.
    untyped     INTEGER NOT NULL,
    started_at  INTEGER NOT NULL,
    -- Its last sign of life.
    seen_at     INTEGER NOT NULL,
    -- When the others are to check on it, unless it gives another sign first.
    check_at    INTEGER NOT NULL,
    -- For how long their checks have shown the board to work while it was silent.
    missed_ms   INTEGER NOT NULL
) STRICT;
