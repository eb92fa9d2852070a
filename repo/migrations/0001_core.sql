-- Every migration is valid on both SQLite and PostgreSQL. Lists and records are JSON in TEXT,
-- and a time that is not set is the zero time rather than NULL.

CREATE TABLE people (
    id       TEXT PRIMARY KEY,
    name     TEXT NOT NULL,
    timezone TEXT NOT NULL
);
INSERT INTO people VALUES ('self', '', '');

CREATE TABLE projects (
    id     TEXT PRIMARY KEY,
    name   TEXT NOT NULL,
    root   TEXT NOT NULL,
    remote TEXT NOT NULL
);

-- Each remote and folder that a project has been seen under.
CREATE TABLE project_keys (
    key        TEXT PRIMARY KEY,
    project_id TEXT NOT NULL,
    birth      TEXT NOT NULL
);

CREATE TABLE conversations (
    id           TEXT PRIMARY KEY,
    person_id    TEXT NOT NULL,
    client       TEXT NOT NULL,
    session      TEXT NOT NULL,
    project_id   TEXT NOT NULL,
    path         TEXT NOT NULL,
    folder       TEXT NOT NULL,
    history      BOOLEAN NOT NULL,
    live_since   TIMESTAMPTZ NOT NULL,
    events       BIGINT NOT NULL,
    records      BIGINT NOT NULL,
    turns        BIGINT NOT NULL,
    observed     BIGINT NOT NULL,
    started_at   TIMESTAMPTZ NOT NULL,
    updated_at   TIMESTAMPTZ NOT NULL,
    opened_at    TIMESTAMPTZ NOT NULL,
    compacted_at TIMESTAMPTZ NOT NULL
);
CREATE INDEX conversations_by_project ON conversations (project_id, updated_at);
CREATE INDEX conversations_by_time ON conversations (updated_at);

CREATE TABLE transcripts (
    id              TEXT PRIMARY KEY,
    client          TEXT NOT NULL,
    path            TEXT NOT NULL,
    session         TEXT NOT NULL,
    folder          TEXT NOT NULL,
    hooked_at       TIMESTAMPTZ NOT NULL,
    conversation_id TEXT NOT NULL,
    position        TEXT NOT NULL,
    records         BIGINT NOT NULL,
    unreadable      BIGINT NOT NULL,
    stamp           TEXT NOT NULL,
    read_at         TIMESTAMPTZ NOT NULL
);
CREATE INDEX transcripts_by_hook ON transcripts (hooked_at);

CREATE TABLE events (
    conversation_id TEXT NOT NULL,
    seq             BIGINT NOT NULL,
    record          BIGINT NOT NULL,
    id              TEXT NOT NULL,
    turn_id         TEXT NOT NULL,
    line            BIGINT NOT NULL,
    role            TEXT NOT NULL,
    kind            TEXT NOT NULL,
    tool            TEXT NOT NULL,
    branch          TEXT NOT NULL,
    at              TIMESTAMPTZ NOT NULL,
    text            TEXT NOT NULL,
    PRIMARY KEY (conversation_id, record, seq)
);

-- A hash of each event ever taken in. It outlives the event, so that reading a transcript
-- again brings back nothing that was pruned or forgotten.
CREATE TABLE seen_events (
    hash BIGINT PRIMARY KEY
);

CREATE TABLE turns (
    id                 TEXT PRIMARY KEY,
    person_id          TEXT NOT NULL,
    conversation_id    TEXT NOT NULL,
    number             BIGINT NOT NULL,
    live               BOOLEAN NOT NULL,
    examined           BOOLEAN NOT NULL,
    erased             BOOLEAN NOT NULL,
    model_steps        BIGINT NOT NULL,
    tool_calls         BIGINT NOT NULL,
    tool_errors        BIGINT NOT NULL,
    tool_rejections    BIGINT NOT NULL,
    retries            BIGINT NOT NULL,
    compactions        BIGINT NOT NULL,
    input_tokens       BIGINT NOT NULL,
    output_tokens      BIGINT NOT NULL,
    ended              TEXT NOT NULL,
    model              TEXT NOT NULL,
    provider           TEXT NOT NULL,
    headless           BOOLEAN NOT NULL,
    followed           BOOLEAN NOT NULL,
    corrected          BOOLEAN NOT NULL,
    started_at         TIMESTAMPTZ NOT NULL,
    ended_at           TIMESTAMPTZ NOT NULL,
    prompt             TEXT NOT NULL,
    final_answer       TEXT NOT NULL,
    calls              TEXT,
    mid_turn_messages  TEXT,
    rejection_feedback TEXT,
    reply              TEXT NOT NULL,
    correction         TEXT NOT NULL
);
CREATE UNIQUE INDEX turns_by_conversation ON turns (conversation_id, number);
CREATE INDEX turns_with_text ON turns (conversation_id, number) WHERE NOT erased;
CREATE INDEX turns_to_examine ON turns (person_id, started_at) WHERE NOT examined;

-- One row that numbers the changes to cards. A writer holds its lock until it commits,
-- so numbers become visible in order and a follower never skips one.
CREATE TABLE card_clock (
    seq BIGINT NOT NULL
);
INSERT INTO card_clock VALUES (0);

CREATE TABLE cards (
    id            TEXT PRIMARY KEY,
    seq           BIGINT NOT NULL,
    topic         TEXT NOT NULL,
    person_id     TEXT NOT NULL,
    project_id    TEXT NOT NULL,
    global        BOOLEAN NOT NULL,
    bucket        TEXT NOT NULL,
    branch        TEXT NOT NULL,
    origin        TEXT NOT NULL,
    reinforced    BIGINT NOT NULL,
    version       BIGINT NOT NULL,
    supersedes    TEXT NOT NULL,
    superseded_by TEXT NOT NULL,
    valid_from    TIMESTAMPTZ NOT NULL,
    recorded_at   TIMESTAMPTZ NOT NULL,
    superseded_at TIMESTAMPTZ NOT NULL,
    title         TEXT NOT NULL,
    body          TEXT NOT NULL,
    fields        TEXT NOT NULL,
    cues          TEXT,
    quotes        TEXT NOT NULL
);
CREATE UNIQUE INDEX cards_by_change ON cards (seq);
CREATE INDEX cards_by_project ON cards (project_id, seq);
CREATE INDEX cards_by_topic ON cards (topic);
CREATE INDEX cards_global ON cards (seq) WHERE global;
CREATE INDEX cards_replaced ON cards (superseded_by) WHERE superseded_by <> '';
CREATE INDEX cards_standing ON cards (project_id, reinforced, recorded_at)
    WHERE superseded_by = '' AND bucket IN ('preference', 'workflow_habit');

-- The events that each card quotes.
CREATE TABLE citations (
    card_id         TEXT NOT NULL,
    event_id        TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    PRIMARY KEY (card_id, event_id)
);
CREATE INDEX citations_by_conversation ON citations (conversation_id, event_id);

-- All that is left of a forgotten card. Its seq tells followers to drop their copy.
CREATE TABLE tombstones (
    id         TEXT PRIMARY KEY,
    project_id TEXT NOT NULL,
    seq        BIGINT NOT NULL
);
CREATE INDEX tombstones_by_change ON tombstones (seq);

CREATE TABLE links (
    card_id  TEXT NOT NULL,
    other_id TEXT NOT NULL,
    relation TEXT NOT NULL,
    PRIMARY KEY (card_id, other_id, relation)
);

CREATE TABLE reviews (
    id         TEXT PRIMARY KEY,
    person_id  TEXT NOT NULL,
    project_id TEXT NOT NULL,
    relation   TEXT NOT NULL,
    cards      TEXT NOT NULL,
    reason     TEXT NOT NULL,
    state      TEXT NOT NULL,
    created_at TIMESTAMPTZ NOT NULL
);
CREATE INDEX reviews_by_state ON reviews (state, project_id, created_at);

CREATE TABLE intents (
    id              TEXT PRIMARY KEY,
    person_id       TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    event_id        TEXT NOT NULL,
    text            TEXT NOT NULL,
    state           TEXT NOT NULL,
    card_id         TEXT NOT NULL,
    reason          TEXT NOT NULL,
    turns           BIGINT NOT NULL,
    created_at      TIMESTAMPTZ NOT NULL
);
CREATE INDEX intents_by_conversation ON intents (conversation_id);
CREATE INDEX intents_by_state ON intents (state, created_at);

CREATE TABLE whispers (
    id              TEXT PRIMARY KEY,
    conversation_id TEXT NOT NULL,
    card_id         TEXT NOT NULL,
    lane            TEXT NOT NULL,
    words           TEXT,
    quotes          TEXT,
    delivered       BOOLEAN NOT NULL,
    at              TIMESTAMPTZ NOT NULL
);
CREATE INDEX whispers_by_conversation ON whispers (conversation_id, at);
CREATE INDEX whispers_by_card ON whispers (card_id, at);
CREATE INDEX whispers_by_time ON whispers (at);

CREATE TABLE jobs (
    kind         TEXT NOT NULL,
    subject      TEXT NOT NULL,
    person_id    TEXT NOT NULL,
    queue        TEXT NOT NULL,
    due_at       TIMESTAMPTZ NOT NULL,
    hurry        BOOLEAN NOT NULL,
    again        BOOLEAN NOT NULL,
    ticket       BIGINT NOT NULL,
    leased_until TIMESTAMPTZ NOT NULL,
    rung_at      TIMESTAMPTZ NOT NULL,
    reason       TEXT NOT NULL,
    held_since   TIMESTAMPTZ NOT NULL,
    attempts     BIGINT NOT NULL,
    PRIMARY KEY (kind, subject)
);
CREATE INDEX jobs_in_line ON jobs (person_id, queue, due_at, subject);
