-- Format 1. Times are epoch milliseconds; flags are 0 or 1. A statement ends with a semicolon at the end of a line.

CREATE TABLE board (
    singleton     INTEGER PRIMARY KEY CHECK (singleton = 1),
    board_id      TEXT    NOT NULL,
    created_at    INTEGER NOT NULL,
    -- A random value that changes with any lane, so that processes can cache the lanes.
    lanes_stamp   INTEGER NOT NULL DEFAULT 0,
    -- New ids exceed these and every stored id. Whatever removes rows raises them.
    task_id_floor INTEGER NOT NULL DEFAULT 0,
    run_id_floor  INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Large text comes last, so that reading the state never follows overflow pages.
CREATE TABLE tasks (
    id             INTEGER PRIMARY KEY CHECK (id > 0),
    -- Written with OR: SQLite would build a temporary index for an IN list on every write.
    status         TEXT    NOT NULL CHECK (status = 'ready' OR status = 'running' OR status = 'done' OR status = 'todo'
        OR status = 'triage' OR status = 'review' OR status = 'blocked' OR status = 'failed' OR status = 'skipped'
        OR status = 'cancelled'),
    version        INTEGER NOT NULL,
    attempts       INTEGER NOT NULL CHECK (attempts >= 0),
    run_count      INTEGER NOT NULL CHECK (run_count >= 0),
    -- Runs in a row that ended as released or deferred.
    free_returns   INTEGER NOT NULL CHECK (free_returns >= 0),
    parent_count   INTEGER NOT NULL,
    -- Parents that are not final, and needed parents that ended without success.
    open_parents   INTEGER NOT NULL CHECK (open_parents >= 0),
    broken_parents INTEGER NOT NULL CHECK (broken_parents >= 0),
    -- The end of a back-off or a deferral.
    retry_at       INTEGER,
    -- For a todo task that waits only for time: when it is ready. For a ready task: since when. Else null.
    ready_at       INTEGER,
    archived       INTEGER NOT NULL,
    created_at     INTEGER NOT NULL,
    updated_at     INTEGER NOT NULL,
    finished_at    INTEGER,
    -- The host id that holds the task's workspace.
    workspace_host TEXT,
    lane           TEXT    NOT NULL,
    priority       INTEGER NOT NULL,
    has_command    INTEGER NOT NULL,
    key            TEXT,
    batch          TEXT,
    not_before     INTEGER,
    max_attempts   INTEGER CHECK (max_attempts > 0),
    backoff_ms     INTEGER,
    timeout_ms     INTEGER,
    review         INTEGER NOT NULL,
    workspace      TEXT,
    -- Names, each with a line feed before and after it.
    labels         TEXT,
    resources      TEXT,
    title          TEXT    NOT NULL,
    cwd            TEXT,
    created_from   TEXT,
    -- A JSON array, and a JSON object.
    command        TEXT,
    env            TEXT,
    verify         TEXT,
    last_error     TEXT,
    body           TEXT,
    payload        TEXT,
    result         TEXT
) STRICT;

CREATE UNIQUE INDEX tasks_key ON tasks (key) WHERE key IS NOT NULL;
CREATE INDEX tasks_batch ON tasks (batch, id) WHERE batch IS NOT NULL;
CREATE INDEX tasks_queue ON tasks (lane, has_command, priority DESC, id) WHERE status = 'ready';
CREATE INDEX tasks_by_ready_at ON tasks (status, ready_at) WHERE ready_at IS NOT NULL;
CREATE INDEX tasks_retrying ON tasks (retry_at) WHERE retry_at IS NOT NULL;
-- Leaves out the three statuses that every task passes through, so that the usual path never writes it.
CREATE INDEX tasks_aside ON tasks (status, id) WHERE status <> 'ready' AND status <> 'running' AND status <> 'done';

CREATE TABLE edges (
    parent_id    INTEGER NOT NULL REFERENCES tasks (id),
    child_id     INTEGER NOT NULL REFERENCES tasks (id),
    must_succeed INTEGER NOT NULL,
    PRIMARY KEY (parent_id, child_id),
    CHECK (parent_id <> child_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX edges_child ON edges (child_id);

CREATE TABLE runs (
    id               INTEGER PRIMARY KEY,
    task_id          INTEGER NOT NULL REFERENCES tasks (id),
    number           INTEGER NOT NULL CHECK (number > 0),
    -- 1 while the run is open, and after that until a dispatched run's processes are gone.
    holding          INTEGER NOT NULL,
    outcome          TEXT,
    dispatched       INTEGER NOT NULL,
    -- Claimed ahead of its turn, so perhaps never started.
    prefetched       INTEGER NOT NULL,
    -- The worker has called complete, and verification is still to come.
    reported         INTEGER NOT NULL,
    -- An operator has cancelled or forced it, so its processes are to be ended, and its descendants wait for that.
    overruled        INTEGER NOT NULL,
    started_at       INTEGER NOT NULL,
    ended_at         INTEGER,
    lease_ms         INTEGER NOT NULL,
    lease_expires_at INTEGER NOT NULL,
    -- The start plus the task's timeout.
    deadline         INTEGER,
    exit_code        INTEGER,
    pid              INTEGER,
    token            TEXT    NOT NULL,
    -- The slots that it takes, as the task named them at the claim.
    lane             TEXT    NOT NULL,
    resources        TEXT,
    worker           TEXT    NOT NULL,
    host             TEXT    NOT NULL,
    host_id          TEXT    NOT NULL,
    -- Each is "boot-id pid-namespace pid start": the dispatcher that claimed, and the process that works.
    claimer          TEXT,
    process          TEXT,
    error            TEXT,
    log_tail         TEXT,
    UNIQUE (task_id, number),
    CHECK ((outcome IS NULL) = (ended_at IS NULL)),
    CHECK (outcome IS NOT NULL OR holding = 1)
) STRICT;

-- The last guard against two attempts of one task at once.
CREATE UNIQUE INDEX runs_holding ON runs (task_id) WHERE holding = 1;

-- Whatever removes events keeps the newest, so that ids are never reused.
CREATE TABLE events (
    id      INTEGER PRIMARY KEY,
    task_id INTEGER REFERENCES tasks (id),
    run_id  INTEGER,
    kind    TEXT    NOT NULL,
    actor   TEXT    NOT NULL,
    at      INTEGER NOT NULL,
    data    TEXT
) STRICT;

CREATE INDEX events_task ON events (task_id, id);

CREATE TABLE comments (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    task_id    INTEGER NOT NULL REFERENCES tasks (id),
    author     TEXT    NOT NULL,
    created_at INTEGER NOT NULL,
    text       TEXT    NOT NULL
) STRICT;

CREATE INDEX comments_task ON comments (task_id, id);

-- A file board keeps the content in its attachments folder, and leaves the column null.
CREATE TABLE attachments (
    task_id    INTEGER NOT NULL REFERENCES tasks (id),
    name       TEXT    NOT NULL,
    size       INTEGER NOT NULL,
    sha256     TEXT    NOT NULL,
    author     TEXT    NOT NULL,
    created_at INTEGER NOT NULL,
    content    BLOB,
    PRIMARY KEY (task_id, name)
) STRICT;

CREATE TABLE lanes (
    name          TEXT PRIMARY KEY,
    slot_limit    INTEGER CHECK (slot_limit >= 0),
    paused        INTEGER NOT NULL,
    must_report   INTEGER NOT NULL,
    max_attempts  INTEGER CHECK (max_attempts > 0),
    backoff_ms    INTEGER,
    timeout_ms    INTEGER,
    lease_ms      INTEGER,
    cooling_until INTEGER,
    cwd           TEXT,
    command       TEXT
) STRICT;

CREATE TABLE resources (
    name       TEXT PRIMARY KEY,
    slot_limit INTEGER NOT NULL CHECK (slot_limit >= 0)
) STRICT;

-- Unarchived tasks by lane and stored status: the sum over the shards.
CREATE TABLE counters (
    lane   TEXT    NOT NULL,
    status TEXT    NOT NULL,
    shard  INTEGER NOT NULL,
    tasks  INTEGER NOT NULL,
    PRIMARY KEY (lane, status, shard)
) STRICT, WITHOUT ROWID;

CREATE TABLE dispatchers (
    host_id      TEXT PRIMARY KEY,
    host         TEXT    NOT NULL,
    process      TEXT    NOT NULL,
    workers      INTEGER NOT NULL,
    lanes        TEXT,
    batch        TEXT,
    started_at   INTEGER NOT NULL,
    last_pass_at INTEGER NOT NULL,
    problem      TEXT
) STRICT;
