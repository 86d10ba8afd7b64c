-- Turns format 1 into format 2. The tables and columns are those of a file board, whose script explains them.

CREATE TABLE upgrades (
    to_format   integer PRIMARY KEY,
    from_format integer NOT NULL,
    upgraded_at bigint  NOT NULL,
    actor       text COLLATE "C" NOT NULL,
    backup      text COLLATE "C"
);

-- tasks_key_once finds keys as well, and every new version of a row costs an entry in each index.
DROP INDEX tasks_key;

-- The same rules in fewer terms, because the server reads each of them again for every statement that writes a task.
ALTER TABLE tasks
    DROP CONSTRAINT tasks_status_check,
    DROP CONSTRAINT tasks_attempts_check,
    DROP CONSTRAINT tasks_run_count_check,
    DROP CONSTRAINT tasks_free_returns_check,
    DROP CONSTRAINT tasks_open_parents_check,
    DROP CONSTRAINT tasks_broken_parents_check,
    ADD CONSTRAINT tasks_status_check
        CHECK (status = ANY ('{ready,running,done,todo,triage,review,blocked,failed,skipped,cancelled}')),
    ADD CONSTRAINT tasks_counts_check
        CHECK (least(attempts, run_count, free_returns, open_parents, broken_parents) >= 0);

ALTER TABLE tasks ADD COLUMN setup text COLLATE "C";
ALTER TABLE tasks ADD COLUMN copy text COLLATE "C";
ALTER TABLE tasks ADD COLUMN commit_work integer NOT NULL DEFAULT 0;

ALTER TABLE lanes ADD COLUMN workspace text COLLATE "C";
ALTER TABLE lanes ADD COLUMN setup text COLLATE "C";
ALTER TABLE lanes ADD COLUMN copy text COLLATE "C";
ALTER TABLE lanes ADD COLUMN commit_work integer NOT NULL DEFAULT 0;
ALTER TABLE lanes ADD COLUMN verify text COLLATE "C";
ALTER TABLE lanes ADD COLUMN review integer NOT NULL DEFAULT 0;
ALTER TABLE lanes ADD COLUMN env text COLLATE "C";

CREATE TABLE merges (
    task_id     bigint PRIMARY KEY REFERENCES tasks (id),
    state       text COLLATE "C" NOT NULL CHECK (state IN ('queued', 'merged', 'sent_back', 'withdrawn')),
    place       bigint NOT NULL,
    repository  text COLLATE "C" NOT NULL,
    target      text COLLATE "C" NOT NULL,
    approved    text COLLATE "C" NOT NULL,
    squash      integer NOT NULL,
    approved_at bigint NOT NULL,
    onto        text COLLATE "C",
    landed      text COLLATE "C"
);

CREATE INDEX merges_queued ON merges (place) WHERE state = 'queued';

ALTER TABLE tasks ADD COLUMN type text COLLATE "C";

ALTER TABLE tasks ADD COLUMN held_in bigint;

DROP INDEX tasks_queue;
CREATE INDEX tasks_queue ON tasks (
    lane, (CASE WHEN has_command = 1 THEN 'command' ELSE 'type ' || coalesce(type, '') END), priority DESC, id
) WHERE status = 'ready' AND held_in IS NULL;
CREATE INDEX tasks_shared_queue ON tasks (
    (CASE WHEN has_command = 1 THEN 'command' ELSE 'type ' || coalesce(type, '') END), priority DESC, id
) WHERE status = 'ready' AND held_in IS NULL AND lane || '' <> 'default';
CREATE INDEX tasks_held ON tasks (held_in, priority DESC, id) WHERE held_in IS NOT NULL;

-- The expression keeps a search for one task's run from reading this whole index, which the planner takes to be empty.
CREATE INDEX runs_by_lease ON runs (lease_expires_at) WHERE holding + 0 = 1;
CREATE INDEX runs_watched ON runs (process) WHERE holding = 1 AND process IS NOT NULL;
CREATE INDEX runs_lingering ON runs (outcome) WHERE holding = 1 AND outcome IS NOT NULL;

ALTER TABLE lanes ADD COLUMN paused_until bigint;
ALTER TABLE lanes ADD COLUMN rate_runs integer CHECK (rate_runs BETWEEN 1 AND 1000000);
ALTER TABLE lanes ADD COLUMN rate_period_ms bigint CHECK (rate_period_ms > 0);
ALTER TABLE lanes ADD COLUMN max_backoff_ms bigint;
ALTER TABLE lanes ADD COLUMN backoff_policy text COLLATE "C";

ALTER TABLE resources ADD COLUMN rate_runs integer CHECK (rate_runs BETWEEN 1 AND 1000000);
ALTER TABLE resources ADD COLUMN rate_period_ms bigint CHECK (rate_period_ms > 0);
ALTER TABLE resources ADD COLUMN prefix integer NOT NULL DEFAULT 0;
ALTER TABLE resources ADD COLUMN ordered integer NOT NULL DEFAULT 0;
CREATE INDEX resources_prefixes ON resources (name) WHERE prefix = 1;

CREATE TABLE rate_starts (
    limiter    text COLLATE "C" NOT NULL,
    number     bigint NOT NULL,
    started_at bigint NOT NULL,
    expires_at bigint NOT NULL,
    PRIMARY KEY (limiter, number)
);

CREATE INDEX rate_starts_by_expiry ON rate_starts (expires_at);

CREATE TABLE resource_users (
    resource text COLLATE "C" NOT NULL,
    holding  integer NOT NULL,
    task     bigint NOT NULL,
    PRIMARY KEY (resource, holding, task)
);

INSERT INTO resource_users SELECT DISTINCT resource, holding, task FROM (
    SELECT resources, 0 AS holding, id AS task FROM tasks WHERE resources IS NOT NULL
        AND (status IN ('ready', 'blocked') OR (status = 'todo' AND ready_at IN (retry_at, not_before)))
    UNION ALL SELECT resources, 1, task_id FROM runs WHERE resources IS NOT NULL AND holding = 1
) users, unnest(string_to_array(resources, chr(10))) AS resource WHERE resource <> '';

CREATE TABLE task_groups (
    id         bigint PRIMARY KEY,
    lane       text COLLATE "C" NOT NULL,
    taker      text COLLATE "C" NOT NULL,
    resources  text COLLATE "C",
    dispatched integer NOT NULL,
    priority   integer NOT NULL,
    first_task bigint NOT NULL,
    closed_by  text COLLATE "C",
    closed_at  bigint,
    opens_at   bigint,
    lasting    integer NOT NULL
);

CREATE INDEX task_groups_open ON task_groups (dispatched, priority DESC, first_task, id) WHERE closed_by IS NULL;
CREATE INDEX task_groups_closed ON task_groups (closed_by) WHERE closed_by IS NOT NULL;
CREATE INDEX task_groups_awaited ON task_groups (dispatched, taker) WHERE lasting = 0 AND closed_by IS NOT NULL;
CREATE INDEX task_groups_by_opening ON task_groups (opens_at) WHERE opens_at IS NOT NULL;
CREATE INDEX task_groups_by_closing ON task_groups (closed_at) WHERE closed_at IS NOT NULL;

CREATE TABLE reopenings (
    id      bigint PRIMARY KEY,
    limiter text COLLATE "C" NOT NULL
);

ALTER TABLE resource_users SET (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 2000);

ALTER TABLE tasks ADD COLUMN flow integer NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN spawner_id bigint;
ALTER TABLE tasks ADD COLUMN wake_at bigint;

CREATE TABLE flows (
    task_id          bigint  PRIMARY KEY REFERENCES tasks (id),
    round            integer NOT NULL,
    open_subtasks    bigint  NOT NULL CHECK (open_subtasks >= 0),
    broken_subtasks  bigint  NOT NULL CHECK (broken_subtasks >= 0),
    open_unawaited   bigint  NOT NULL CHECK (open_unawaited >= 0),
    broken_unawaited bigint  NOT NULL CHECK (broken_unawaited >= 0),
    changed_at       bigint  NOT NULL
);

CREATE TABLE subtasks (
    task_id                bigint  PRIMARY KEY REFERENCES tasks (id),
    spawner_id             bigint  NOT NULL REFERENCES tasks (id),
    awaited                integer NOT NULL,
    cancelled_with_spawner integer NOT NULL,
    run                    integer NOT NULL,
    fingerprint            text COLLATE "C" NOT NULL
);

CREATE INDEX subtasks_spawner ON subtasks (spawner_id, task_id);
CREATE UNIQUE INDEX subtasks_fingerprint ON subtasks (fingerprint);

CREATE TABLE flow_steps (
    task_id     bigint  NOT NULL REFERENCES tasks (id),
    name        text COLLATE "C" NOT NULL,
    key         text COLLATE "C" NOT NULL,
    run         integer NOT NULL,
    started_at  bigint  NOT NULL,
    finished_at bigint,
    size        bigint  NOT NULL,
    output      bytea,
    PRIMARY KEY (task_id, name)
);

CREATE TABLE flow_waits (
    task_id    bigint  NOT NULL REFERENCES tasks (id),
    name       text COLLATE "C" NOT NULL,
    number     integer NOT NULL,
    kind       text COLLATE "C" NOT NULL,
    signal     text COLLATE "C",
    run        integer NOT NULL,
    started_at bigint  NOT NULL,
    due_at     bigint,
    timeout_at bigint,
    state      text COLLATE "C" NOT NULL,
    PRIMARY KEY (task_id, name, number)
);

CREATE TABLE flow_signals (
    task_id bigint  NOT NULL REFERENCES tasks (id),
    name    text COLLATE "C" NOT NULL,
    sender  text COLLATE "C" NOT NULL,
    sent_at bigint  NOT NULL,
    payload text COLLATE "C",
    PRIMARY KEY (task_id, name)
);

CREATE TABLE flow_progress (
    task_id     bigint  PRIMARY KEY REFERENCES tasks (id),
    done        bigint  NOT NULL,
    total       bigint,
    reported_at bigint  NOT NULL,
    note        text COLLATE "C"
);

-- The end of each subtask rewrites its spawner's row.
ALTER TABLE flows SET (fillfactor = 50);

CREATE TABLE schedules (
    name           text COLLATE "C" PRIMARY KEY,
    cron           text COLLATE "C",
    every_ms       bigint,
    zone           text COLLATE "C" NOT NULL,
    missed         text COLLATE "C" NOT NULL,
    overlap        text COLLATE "C" NOT NULL,
    keep           integer,
    paused         integer NOT NULL,
    handled_until  bigint  NOT NULL,
    due_at         bigint,
    behind         integer NOT NULL,
    previous_at    bigint  NOT NULL,
    backfill_after bigint,
    backfill_until bigint,
    trim_at        bigint,
    firing_count   bigint  NOT NULL,
    last_skip      text COLLATE "C",
    cwd            text COLLATE "C",
    created_from   text COLLATE "C",
    task           text COLLATE "C" NOT NULL,
    CHECK ((cron IS NULL) <> (every_ms IS NULL))
);

CREATE INDEX schedules_due ON schedules (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX schedules_handled ON schedules (handled_until);
CREATE INDEX schedules_backlog ON schedules (name) WHERE behind = 1 OR backfill_until IS NOT NULL;
CREATE INDEX schedules_trim ON schedules (trim_at) WHERE trim_at IS NOT NULL;

CREATE TABLE firings (
    schedule     text COLLATE "C" NOT NULL,
    scheduled_at bigint NOT NULL,
    PRIMARY KEY (schedule, scheduled_at)
);

CREATE INDEX tasks_of_firings ON tasks (batch, status) WHERE batch LIKE '%@%' AND finished_at IS NULL;
CREATE INDEX tasks_queued ON tasks (batch) WHERE not_before = 253370764801000 AND finished_at IS NULL;

CREATE TABLE hooks (
    name          text COLLATE "C" PRIMARY KEY,
    kinds         text COLLATE "C" NOT NULL,
    lane          text COLLATE "C",
    label         text COLLATE "C",
    gather_ms     bigint CHECK (gather_ms > 0),
    url           text COLLATE "C",
    secret_file   text COLLATE "C",
    to_lane       text COLLATE "C",
    directory     text COLLATE "C" NOT NULL,
    paused        integer NOT NULL,
    pause_reason  text COLLATE "C",
    seen_event_id bigint  NOT NULL,
    gather_until  bigint
);

-- What callers have done in transactions of their own, until the board has taken it in. A file board has no such table.
-- It has no foreign key, which would lock a task for as long as the caller's transaction is open.
CREATE TABLE arrivals (
    id      bigint PRIMARY KEY GENERATED BY DEFAULT AS IDENTITY (SEQUENCE NAME arrival_ids),
    task_id bigint NOT NULL,
    kind    text COLLATE "C" NOT NULL,
    actor   text COLLATE "C" NOT NULL,
    name    text COLLATE "C",
    text    text COLLATE "C"
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000, vacuum_truncate = false);

CREATE INDEX arrivals_completions ON arrivals (task_id) WHERE kind = 'completion';

-- A task without parents that a caller has created, until the board gives it a row in tasks. The server prepares that
-- table's many checks and indexes again for each statement, which would slow every such transaction by a third.
CREATE TABLE arriving_tasks (
    id         bigint PRIMARY KEY,
    created_at bigint NOT NULL,
    actor      text COLLATE "C" NOT NULL,
    definition text COLLATE "C" NOT NULL
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000, vacuum_truncate = false);

-- The keys of both tasks and arriving_tasks, since no index can keep them unique across two tables. A key that is too
-- long for an index is cut short, and its digest is added.
CREATE TABLE task_keys (
    short_key text COLLATE "C" PRIMARY KEY,
    task_id   bigint NOT NULL
);

INSERT INTO task_keys
SELECT CASE WHEN length(key) <= 500 THEN key ELSE left(key, 500) || encode(sha256(convert_to(key, 'UTF8')), 'hex') END, id
FROM tasks WHERE key IS NOT NULL;

CREATE TABLE workers (
    id          text COLLATE "C" PRIMARY KEY,
    name        text COLLATE "C" NOT NULL,
    host        text COLLATE "C" NOT NULL,
    process     text COLLATE "C" NOT NULL,
    concurrency integer NOT NULL,
    lanes       text COLLATE "C",
    types       text COLLATE "C",
    untyped     integer NOT NULL,
    started_at  bigint  NOT NULL,
    seen_at     bigint  NOT NULL,
    check_at    bigint  NOT NULL,
    missed_ms   bigint  NOT NULL
);

-- Writes never scan a table if they can help it, so a claim's question needs an index however few workers there are.
CREATE INDEX workers_check ON workers (check_at);
