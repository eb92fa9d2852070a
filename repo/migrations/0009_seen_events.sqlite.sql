-- These hashes are kept for good, and SQLite held each twice: in the table and in its key's index.
CREATE TABLE seen_once (
    hash BIGINT PRIMARY KEY
) WITHOUT ROWID;
INSERT INTO seen_once SELECT hash FROM seen_events ORDER BY hash;
DROP TABLE seen_events;
ALTER TABLE seen_once RENAME TO seen_events;
