-- Spans of time that are never read: of a project, a conversation, a folder or, with no subject, of everything.
-- Forgetting leaves one too, from the beginning of time.
CREATE TABLE pauses (
    subject    TEXT NOT NULL,
    started_at TIMESTAMPTZ NOT NULL,
    ended_at   TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (subject, started_at)
);

-- Conversations that hold the same turns, as a fork and its parent do. The turns are stored with the other.
CREATE TABLE forks (
    conversation_id TEXT NOT NULL,
    other_id        TEXT NOT NULL,
    PRIMARY KEY (conversation_id, other_id)
);
