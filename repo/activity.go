package repo

import (
	"context"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// countsBetween names every person or state where an index starts with that column.
const countsBetween = `
	SELECT 'attempt' AS measure, state AS label, reason AS detail, COUNT(*) AS n FROM attempts
		WHERE started_at >= ?0 AND started_at < ?1 GROUP BY state, reason
	UNION ALL SELECT 'proposal', outcome, code, COUNT(*) FROM proposals
		WHERE created_at >= ?0 AND created_at < ?1 GROUP BY outcome, code
	UNION ALL SELECT 'whisper', lane, '', COUNT(*) FROM whispers
		WHERE at >= ?0 AND at < ?1 AND delivered GROUP BY lane
	UNION ALL SELECT 'intent', state, '', COUNT(*) FROM intents
		WHERE state IN ('open', 'answered', 'declined', 'deferred') AND created_at >= ?0 AND created_at < ?1 GROUP BY state
	UNION ALL SELECT 'analysis', state, '', COUNT(*) FROM analyses
		WHERE person_id IN (SELECT id FROM people) AND at >= ?0 AND at < ?1 GROUP BY state
	UNION ALL SELECT 'turn', '', '', COUNT(*) FROM turns
		WHERE person_id IN (SELECT id FROM people) AND started_at >= ?0 AND started_at < ?1`

const spendBetween = `
	SELECT purpose, COUNT(*) AS calls, COUNT(*) FILTER (WHERE outcome <> 'ok') AS failed,
		CAST(SUM(tokens) AS BIGINT) AS tokens,
		CAST(COALESCE(SUM(tokens) FILTER (WHERE demand = 'background'), 0) AS BIGINT) AS background,
		CAST(SUM(duration / 1e9) AS DOUBLE PRECISION) AS seconds, COALESCE(SUM(cost), 0.0) AS cost
	FROM runs WHERE started_at >= ?0 AND started_at < ?1 AND outcome <> 'started' GROUP BY purpose`

const observerTimesBetween = `SELECT duration FROM attempts WHERE started_at >= ? AND started_at < ? AND state IN (?)`

// Activity returns what happened, for all people together, from one time until just before another.
func (l *Ledger) Activity(ctx context.Context, from, to time.Time) (domain.Activity, error) {
	a := domain.NewActivity()
	var counts []countRow
	var spend []struct {
		Purpose domain.Purpose
		domain.Spend
	}
	err := l.db.NewRaw(countsBetween, from, to).Scan(ctx, &counts)
	if err == nil {
		err = l.db.NewRaw(spendBetween, from, to).Scan(ctx, &spend)
	}
	if err == nil {
		err = l.db.NewRaw(observerTimesBetween, from, to, bun.List(domain.TriedStates())).Scan(ctx, &a.ObserverTimes)
	}
	for _, row := range counts {
		row.addTo(&a)
	}
	for _, row := range spend {
		a.ByPurpose[row.Purpose] = row.Spend
	}
	return a, wrap("count activity", err)
}

type countRow struct {
	Measure, Label, Detail string
	N                      int
}

func (r countRow) addTo(a *domain.Activity) {
	switch r.Measure {
	case "attempt":
		count(a.Attempts, r.Label, r.N)
		count(a.Reasons, r.Detail, r.N)
	case "proposal":
		count(a.Proposals, r.Label, r.N)
		count(a.Rejections, r.Detail, r.N)
	case "whisper":
		count(a.Whispers, r.Label, r.N)
	case "intent":
		count(a.Intents, r.Label, r.N)
	case "analysis":
		count(a.Analyses, r.Label, r.N)
	case "turn":
		a.Turns += r.N
	}
}

func count[Label ~string](counts domain.Counts[Label], label string, n int) {
	if label != "" {
		counts[Label(label)] += n
	}
}
