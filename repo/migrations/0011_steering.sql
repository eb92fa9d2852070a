-- This release has a new detector of corrections. Turns up to the time here were marked by the one before.
CREATE TABLE detector_changes (
    person_id TEXT PRIMARY KEY,
    at        TIMESTAMPTZ NOT NULL
);
INSERT INTO detector_changes SELECT person_id, MAX(started_at) FROM turns GROUP BY person_id;

-- The shared project of a rewrite that a team's pool makes; it is empty for a laptop's own.
ALTER TABLE rewrites ADD COLUMN pooled_in TEXT NOT NULL DEFAULT '';
-- Why the pool could not make it.
ALTER TABLE rewrites ADD COLUMN failure TEXT NOT NULL DEFAULT '';

-- The team's projects that only admitted members may join.
CREATE TABLE restrictions (
    project_id TEXT PRIMARY KEY
);
