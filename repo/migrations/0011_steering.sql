-- The version of the detector that made a turn's mark.
ALTER TABLE turns ADD COLUMN detector BIGINT NOT NULL DEFAULT 0;
CREATE INDEX turns_by_detector ON turns (person_id, detector, started_at);

-- The shared project of a rewrite that a team's pool makes; it is empty for a laptop's own.
ALTER TABLE rewrites ADD COLUMN pooled_in TEXT NOT NULL DEFAULT '';
-- Why the pool could not make it.
ALTER TABLE rewrites ADD COLUMN failure TEXT NOT NULL DEFAULT '';

-- The team's projects that only admitted members may join.
CREATE TABLE restrictions (
    project_id TEXT PRIMARY KEY
);
