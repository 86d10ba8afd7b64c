CREATE TABLE IF NOT EXISTS orders (
    id       bigint  PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    customer text    NOT NULL,
    cents    integer NOT NULL
);

CREATE TABLE IF NOT EXISTS stock (
    singleton boolean PRIMARY KEY DEFAULT true,
    items     integer NOT NULL CHECK (items >= 0)
);
INSERT INTO stock (items) VALUES (1000) ON CONFLICT DO NOTHING;

-- These two stand in for a payment provider and a mail server.
CREATE TABLE IF NOT EXISTS charges (
    idempotency_key text    PRIMARY KEY,
    order_id        bigint  NOT NULL,
    requests        integer NOT NULL DEFAULT 1
);

CREATE TABLE IF NOT EXISTS mails (
    recipient text        NOT NULL,
    subject   text        NOT NULL,
    sent_at   timestamptz NOT NULL DEFAULT now()
);
