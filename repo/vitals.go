package repo

import (
	"context"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// vitals counts a conversation once, whether it is its reading or its batch that is held.
const vitals = `SELECT
	(SELECT COUNT(DISTINCT COALESCE(NULLIF(t.conversation_id, ''), j.subject)) FROM jobs AS j LEFT JOIN transcripts AS t ON t.id = j.subject
		WHERE j.kind IN ('read_transcript', 'ingest_batch') AND j.reason IN (?) AND j.held_since < ?) AS held_sessions,
	(SELECT COUNT(*) FROM reviews WHERE state = 'pending') AS pending_reviews,
	(SELECT MIN(created_at) FROM intents WHERE state = 'open') AS oldest_intent,
	(SELECT MAX((SELECT MAX(started_at) FROM turns WHERE person_id = people.id)) FROM people) AS last_capture`

func holdingReasons() any { return bun.List(slices.DeleteFunc(domain.Reasons(), domain.Reason.Waits)) }

// Vitals returns how things are now. It counts the conversations that have been held since before heldSince.
func (l *Ledger) Vitals(ctx context.Context, heldSince time.Time) (s domain.Vitals, err error) {
	err = l.db.NewRaw(vitals, holdingReasons(), heldSince).Scan(ctx, &s)
	return s, wrap("check the ledger", err)
}

// Depths counts the unsettled jobs by what they are doing.
func (l *Ledger) Depths(ctx context.Context) (depths []domain.Depth, err error) {
	err = l.db.NewRaw(`SELECT queue, reason, COUNT(*) AS jobs, MIN(due_at) AS due_at, CASE
			WHEN leased_until >= ?0 THEN 'running' WHEN due_at <= ?0 THEN 'due' WHEN reason = '' THEN 'later'
			WHEN reason IN (?1) THEN 'held' ELSE 'waiting' END AS state
		FROM jobs GROUP BY queue, reason, state`, l.now(), holdingReasons()).Scan(ctx, &depths)
	return depths, wrap("count jobs", err)
}

// DirectiveCounts counts everyone's directives.
func (l *Ledger) DirectiveCounts(ctx context.Context) (counts []domain.DirectiveCount, err error) {
	err = l.db.NewRaw("SELECT state, verdict, COUNT(*) AS directives FROM directives GROUP BY state, verdict").Scan(ctx, &counts)
	return counts, wrap("count directives", err)
}

// MostUsedToday returns, for each daily cap, the most that any one person has used of it in their own day.
func (l *Ledger) MostUsedToday(ctx context.Context) (most domain.DailyUse, err error) {
	var people []domain.Person
	if err := l.db.NewSelect().Model(&people).Scan(ctx); err != nil {
		return most, wrap("list people", err)
	}
	for _, person := range people {
		start, end := domain.LocalDay(l.now(), zoneOf(person))
		var settled, inFlight, analyses int
		err := spending(l.db, domain.Background, start, end).ColumnExpr("(?)", countAnalyses(l.db, person.ID, start, end)).
			Where("person_id = ?", person.ID).Scan(ctx, &settled, &inFlight, &analyses)
		if err != nil {
			return most, wrap("count today's use", err)
		}
		most = domain.DailyUse{Tokens: max(most.Tokens, settled+inFlight), Analyses: max(most.Analyses, analyses)}
	}
	return most, nil
}
