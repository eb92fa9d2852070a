CREATE INDEX turns_by_time ON turns (person_id, started_at, number, conversation_id);
CREATE INDEX conversations_by_workspace ON conversations (project_id, path, person_id, started_at);

-- The marks that overrule the detector's. NULL means that none was made.
CREATE TABLE turn_marks (
    turn_id     TEXT PRIMARY KEY,
    by_observer BOOLEAN,
    by_user     BOOLEAN
);

-- The trend's sums, by the hour (of Unix time) in which turns started.
CREATE TABLE turn_hours (
    person_id TEXT NOT NULL,
    hour      BIGINT NOT NULL,
    turns     BIGINT NOT NULL,
    corrected BIGINT NOT NULL,
    messy     BIGINT NOT NULL,
    tokens    BIGINT NOT NULL,
    PRIMARY KEY (person_id, hour)
);

-- Each trigger that fired. The day's automatic rows, less the skipped, are the budget used.
CREATE TABLE analyses (
    turn_id   TEXT NOT NULL,
    "trigger" TEXT NOT NULL,
    person_id TEXT NOT NULL,
    state     TEXT NOT NULL,
    at        TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (turn_id, "trigger")
);
CREATE INDEX analyses_by_time ON analyses (person_id, at);

CREATE TABLE reports (
    turn_id         TEXT PRIMARY KEY,
    person_id       TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    turn            BIGINT NOT NULL,
    "trigger"       TEXT NOT NULL,
    run_id          TEXT NOT NULL,
    at              TIMESTAMPTZ NOT NULL,
    distilled       BOOLEAN NOT NULL,
    problems        TEXT NOT NULL,
    improved_prompt TEXT NOT NULL,
    explanation     TEXT NOT NULL
);
CREATE INDEX reports_by_time ON reports (person_id, at);
CREATE INDEX reports_by_conversation ON reports (conversation_id);
CREATE INDEX reports_to_distill ON reports (person_id, at) WHERE NOT distilled;

-- One row for each kind of problem in a report, for adding up patterns.
CREATE TABLE problems (
    turn_id   TEXT NOT NULL,
    kind      TEXT NOT NULL,
    person_id TEXT NOT NULL,
    at        TIMESTAMPTZ NOT NULL,
    what      TEXT NOT NULL,
    PRIMARY KEY (turn_id, kind)
);
CREATE INDEX problems_by_kind ON problems (person_id, kind, at);

-- Home is empty for the directives that this ledger governs; others are copies from that home.
-- The columns beside body repeat parts of it for queries; state is as shown.
CREATE TABLE directives (
    id           TEXT PRIMARY KEY,
    person_id    TEXT NOT NULL,
    home         TEXT NOT NULL,
    position     BIGINT NOT NULL,
    workspace_id TEXT NOT NULL,
    state        TEXT NOT NULL,
    verdict      TEXT NOT NULL,
    withdrawn    BOOLEAN NOT NULL,
    body         TEXT NOT NULL
);
CREATE INDEX directives_by_person ON directives (person_id, position);

CREATE TABLE lane_proofs (
    person_id TEXT NOT NULL,
    lane      TEXT NOT NULL,
    proof     TEXT NOT NULL,
    PRIMARY KEY (person_id, lane)
);

-- The frozen steering text of each conversation.
CREATE TABLE sections (
    conversation_id TEXT PRIMARY KEY,
    unit            TEXT NOT NULL,
    text            TEXT NOT NULL
);

-- What each conversation was given or went without. Its turns numbered above after_turn,
-- and up to until_turn once that is set, count toward the trial and the proof named.
CREATE TABLE given (
    conversation_id TEXT NOT NULL,
    subject         TEXT NOT NULL,
    unit            TEXT NOT NULL,
    position        BIGINT NOT NULL,
    version         BIGINT NOT NULL,
    text            TEXT NOT NULL,
    trial_id        TEXT NOT NULL,
    proof_id        TEXT NOT NULL,
    held_out        BOOLEAN NOT NULL,
    withdrawn       BOOLEAN NOT NULL,
    after_turn      BIGINT NOT NULL,
    until_turn      BIGINT,
    at              TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (conversation_id, subject)
);
CREATE INDEX given_by_trial ON given (trial_id);
CREATE INDEX given_by_proof ON given (proof_id);

CREATE TABLE enrichments (
    id              TEXT PRIMARY KEY,
    conversation_id TEXT NOT NULL,
    prompt_id       TEXT NOT NULL,
    note            TEXT NOT NULL,
    at              TIMESTAMPTZ NOT NULL
);
CREATE INDEX enrichments_by_conversation ON enrichments (conversation_id, at);

-- Turn_id is the project's latest turn when the rewrite was made, or once applied, when it was applied.
CREATE TABLE rewrites (
    id          TEXT PRIMARY KEY,
    person_id   TEXT NOT NULL,
    turn_id     TEXT NOT NULL,
    at          TIMESTAMPTZ NOT NULL,
    applied_at  TIMESTAMPTZ NOT NULL,
    vote        TEXT NOT NULL,
    verified    BOOLEAN,
    styled      BOOLEAN NOT NULL,
    complete    BOOLEAN NOT NULL,
    patterns    TEXT,
    reason      TEXT NOT NULL,
    draft       TEXT NOT NULL,
    improved    TEXT NOT NULL,
    explanation TEXT NOT NULL
);
CREATE INDEX rewrites_by_time ON rewrites (person_id, at);

CREATE TABLE style_rules (
    person_id TEXT NOT NULL,
    position  BIGINT NOT NULL,
    text      TEXT NOT NULL,
    PRIMARY KEY (person_id, position)
);
