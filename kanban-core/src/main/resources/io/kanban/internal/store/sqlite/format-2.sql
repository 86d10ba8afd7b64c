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

-- A queue for each lane and each kind of claimer.
DROP INDEX tasks_queue;
CREATE INDEX tasks_queue ON tasks (
    lane, (CASE WHEN has_command = 1 THEN 'command' ELSE 'type ' || coalesce(type, '') END), priority DESC, id
) WHERE status = 'ready';
