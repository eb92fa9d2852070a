-- What the attempts, proposals, runs and whispers of a finished day add up to. It outlives them.
CREATE TABLE rollups (
    started_at     TIMESTAMPTZ PRIMARY KEY,
    ended_at       TIMESTAMPTZ NOT NULL,
    activity       TEXT NOT NULL,
    observer_times TEXT
);

CREATE INDEX batches_by_time ON batches (settled_at);
