-- On a team's server: the spans of change numbers, ends excluded, that this ledger never gave out.
CREATE TABLE skipped_changes (
    before_seq BIGINT PRIMARY KEY,
    after_seq  BIGINT NOT NULL
);

-- On a laptop: what the team was told to forget, to tell it again if its ledger is restored.
CREATE TABLE sent_forgettings (
    kind       TEXT NOT NULL,
    subject    TEXT NOT NULL,
    project_id TEXT NOT NULL,
    PRIMARY KEY (project_id, kind, subject)
);

-- The time of the latest report that the pool has sent, whether or not the laptop had its turn.
ALTER TABLE shares ADD COLUMN reports_until TIMESTAMPTZ NOT NULL DEFAULT '0001-01-01 00:00:00+00:00';
