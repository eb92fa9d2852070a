package repo

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// statesBetween counts what can still change when its day is long over. It names every person
// or state where an index starts with that column.
const statesBetween = `
	SELECT 'intent' AS measure, state AS label, '' AS detail, COUNT(*) AS n FROM intents
		WHERE state IN ('open', 'answered', 'declined', 'deferred') AND created_at >= $1 AND created_at < $2 GROUP BY state
	UNION ALL SELECT 'analysis', state, '', COUNT(*) FROM analyses
		WHERE person_id IN (SELECT id FROM people) AND at >= $1 AND at < $2 GROUP BY state
	UNION ALL SELECT 'turn', '', '', COUNT(*) FROM turns
		WHERE person_id IN (SELECT id FROM people) AND started_at >= $1 AND started_at < $2`

const recordsBetween = `
	SELECT 'attempt' AS measure, state AS label, reason AS detail, COUNT(*) AS n FROM attempts
		WHERE started_at >= $1 AND started_at < $2 GROUP BY state, reason
	UNION ALL SELECT 'proposal', outcome, code, COUNT(*) FROM proposals
		WHERE created_at >= $1 AND created_at < $2 GROUP BY outcome, code
	UNION ALL SELECT 'whisper', lane, '', COUNT(*) FROM whispers
		WHERE at >= $1 AND at < $2 AND delivered GROUP BY lane`

const spendBetween = `
	SELECT purpose, COUNT(*) AS calls, COUNT(*) FILTER (WHERE outcome <> 'ok') AS failed,
		CAST(SUM(tokens) AS BIGINT) AS tokens,
		CAST(COALESCE(SUM(tokens) FILTER (WHERE demand = 'background'), 0) AS BIGINT) AS background,
		CAST(SUM(duration / 1e9) AS DOUBLE PRECISION) AS seconds, COALESCE(SUM(cost), 0.0) AS cost
	FROM runs WHERE started_at >= $1 AND started_at < $2 AND outcome <> 'started' GROUP BY purpose`

const observerTimesBetween = `SELECT duration FROM attempts WHERE started_at >= ? AND started_at < ? AND state IN (?)`

// Activity returns what happened, for all people together, from each of the rising times in bounds until just
// before the next. Spans that are over two days old must be whole days, since those are read from their roll-ups.
func (l *Ledger) Activity(ctx context.Context, bounds ...time.Time) ([]domain.Activity, error) {
	rolled, err := l.rolledUntil(ctx)
	var rollups []rollup
	if err == nil {
		rollups, err = oftenWhere[rollup](ctx, l, "ended_at > $1 AND ended_at <= $2", bounds[0], rolled)
	}
	spans := make([]domain.Activity, len(bounds)-1)
	for i := 0; i < len(spans) && err == nil; i++ {
		from, to := bounds[i], bounds[i+1]
		spans[i] = domain.NewActivity()
		if err = l.addCounts(ctx, &spans[i], statesBetween, from, to); err == nil && to.After(rolled) {
			err = l.addRecords(ctx, &spans[i], slices.MaxFunc([]time.Time{from, rolled}, time.Time.Compare), to)
		}
	}
	if err != nil {
		return nil, wrap("count activity", err)
	}
	for _, r := range rollups {
		if i, _ := slices.BinarySearchFunc(bounds, r.middle(), time.Time.Compare); i > 0 && i <= len(spans) {
			r.Activity.ObserverTimes = r.ObserverTimes
			spans[i-1].Add(r.Activity)
		}
	}
	return spans, nil
}

// addRecords counts what never changes once it is written.
func (l *Ledger) addRecords(ctx context.Context, a *domain.Activity, from, to time.Time) error {
	var spend []struct {
		Purpose domain.Purpose
		domain.Spend
	}
	err := errors.Join(l.addCounts(ctx, a, recordsBetween, from, to), l.often(ctx, &spend, spendBetween, from, to))
	for _, row := range spend {
		a.ByPurpose[row.Purpose] = row.Spend
	}
	if err != nil || len(a.Attempts) == 0 {
		return err
	}
	return l.db.NewRaw(observerTimesBetween, from, to, bun.List(domain.TriedStates())).Scan(ctx, &a.ObserverTimes)
}

func (l *Ledger) addCounts(ctx context.Context, a *domain.Activity, query string, from, to time.Time) error {
	var counts []countRow
	err := l.often(ctx, &counts, query, from, to)
	for _, row := range counts {
		row.addTo(a)
	}
	return err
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
