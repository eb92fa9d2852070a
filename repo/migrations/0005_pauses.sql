-- Spans of time that are never read: of a project, of a conversation or, with no subject, of everything.
-- Forgetting leaves one too, from the beginning of time.
CREATE TABLE pauses (
    subject    TEXT NOT NULL,
    started_at TIMESTAMPTZ NOT NULL,
    ended_at   TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (subject, started_at)
);
