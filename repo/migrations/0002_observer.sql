-- The record of model calls and of the observer's work. None of it holds anyone's words.

CREATE TABLE runs (
    id            TEXT PRIMARY KEY,
    person_id     TEXT NOT NULL,
    purpose       TEXT NOT NULL,
    demand        TEXT NOT NULL,
    subject       TEXT NOT NULL,
    model         TEXT NOT NULL,
    outcome       TEXT NOT NULL,
    -- The provider's counts are NULL when it gave none; tokens is then an estimate.
    input_tokens  BIGINT,
    cached_tokens BIGINT,
    output_tokens BIGINT,
    tokens        BIGINT NOT NULL,
    cost          DOUBLE PRECISION,
    started_at    TIMESTAMPTZ NOT NULL,
    duration      BIGINT NOT NULL -- nanoseconds
);
CREATE INDEX runs_by_person ON runs (person_id, started_at);
CREATE INDEX runs_by_time ON runs (started_at);

CREATE TABLE batches (
    id              TEXT PRIMARY KEY,
    conversation_id TEXT NOT NULL,
    first_record    BIGINT NOT NULL,
    last_record     BIGINT NOT NULL,
    state           TEXT NOT NULL,
    reason          TEXT NOT NULL,
    settled_at      TIMESTAMPTZ NOT NULL
);
CREATE INDEX batches_by_conversation ON batches (conversation_id, last_record);

CREATE TABLE attempts (
    id         TEXT PRIMARY KEY,
    batch_id   TEXT NOT NULL,
    person_id  TEXT NOT NULL,
    state      TEXT NOT NULL,
    reason     TEXT NOT NULL,
    rounds     BIGINT NOT NULL,
    bad_calls  BIGINT NOT NULL,
    looped     BOOLEAN NOT NULL,
    started_at TIMESTAMPTZ NOT NULL,
    duration   BIGINT NOT NULL -- nanoseconds
);
CREATE INDEX attempts_by_batch ON attempts (batch_id);
CREATE INDEX attempts_by_time ON attempts (started_at);

CREATE TABLE proposals (
    id         TEXT PRIMARY KEY,
    batch_id   TEXT NOT NULL,
    person_id  TEXT NOT NULL,
    bucket     TEXT NOT NULL,
    outcome    TEXT NOT NULL,
    code       TEXT NOT NULL,
    card_id    TEXT NOT NULL,
    created_at TIMESTAMPTZ NOT NULL
);
CREATE INDEX proposals_by_batch ON proposals (batch_id);
CREATE INDEX proposals_by_time ON proposals (created_at);
