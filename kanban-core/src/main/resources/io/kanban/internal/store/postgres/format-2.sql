-- Turns format 1 into format 2. The tables and columns are those of a file board, whose script explains them.

CREATE TABLE upgrades (
    to_format   integer PRIMARY KEY,
    from_format integer NOT NULL,
    upgraded_at bigint  NOT NULL,
    actor       text COLLATE "C" NOT NULL,
    backup      text COLLATE "C"
);
