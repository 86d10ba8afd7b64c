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
