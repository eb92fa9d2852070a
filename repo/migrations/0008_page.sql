-- Holds all that the page filters cards by, so that no filter reads the table.
CREATE INDEX cards_by_date ON cards (valid_from, id, project_id, global, bucket, superseded_by, superseded_at);
CREATE INDEX conversations_by_start ON conversations (person_id, started_at, id, project_id);
