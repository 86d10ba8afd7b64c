-- Turns format 1 into format 2. The tables and columns are those of a file board, whose script explains them.

CREATE TABLE upgrades (
    to_format   integer PRIMARY KEY,
    from_format integer NOT NULL,
    upgraded_at bigint  NOT NULL,
    actor       text COLLATE "C" NOT NULL,
    backup      text COLLATE "C"
);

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

DROP INDEX tasks_queue;
CREATE INDEX tasks_queue ON tasks (
    lane, (CASE WHEN has_command = 1 THEN 'command' ELSE 'type ' || coalesce(type, '') END), priority DESC, id
) WHERE status = 'ready';
