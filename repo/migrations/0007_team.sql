-- On a team's server.

-- Seq numbers the latest change to a member's rights, on the clock of the cards.
CREATE TABLE members (
    person_id  TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL UNIQUE,
    removed    BOOLEAN NOT NULL,
    seq        BIGINT NOT NULL
);

CREATE TABLE memberships (
    person_id  TEXT NOT NULL,
    project_id TEXT NOT NULL,
    barred     BOOLEAN NOT NULL,
    PRIMARY KEY (person_id, project_id)
);

-- The topic tells a stale copy of a forgotten card from another card that was imported under its id.
ALTER TABLE tombstones ADD COLUMN topic TEXT NOT NULL DEFAULT '';
CREATE INDEX tombstones_by_project ON tombstones (project_id, seq);
CREATE INDEX conversations_by_person ON conversations (person_id, project_id);
CREATE INDEX whispers_queued ON whispers (conversation_id) WHERE NOT delivered;

-- On a laptop.

CREATE TABLE shares (
    project_id TEXT PRIMARY KEY,
    seq        BIGINT NOT NULL
);

-- What the team has yet to hear of. It holds ids alone: the words are read when they are sent,
-- so nothing that is forgotten in between leaves the laptop. Stamp changes with each new note.
CREATE TABLE outbox (
    kind       TEXT NOT NULL,
    subject    TEXT NOT NULL,
    project_id TEXT NOT NULL,
    stamp      BIGINT NOT NULL,
    PRIMARY KEY (project_id, kind, subject)
);

-- The numbers of a conversation's last event and last closed turn that need no sending.
CREATE TABLE uploads (
    conversation_id TEXT PRIMARY KEY,
    events          BIGINT NOT NULL,
    turns           BIGINT NOT NULL
);
