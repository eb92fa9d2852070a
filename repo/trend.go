package repo

import (
	"context"
	"errors"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

type turnHour struct {
	PersonID string
	Hour     int64
	domain.Tally
}

// sumHours counts again each hour in which one of turns, oldest first, started.
func sumHours(ctx context.Context, tx bun.Tx, personID string, turns []domain.MarkedTurn) error {
	var hours []turnHour
	for _, turn := range turns {
		start := turn.StartedAt.Truncate(time.Hour)
		hour := turnHour{PersonID: personID, Hour: start.Unix() / 3600}
		if len(hours) > 0 && hours[len(hours)-1].Hour == hour.Hour {
			continue
		}
		scores, err := scanScores(ctx, countedTurns(tx).
			Where("t.person_id = ? AND t.started_at >= ? AND t.started_at < ?", personID, start, start.Add(time.Hour)))
		if err != nil {
			return err
		}
		hour.Tally = domain.Count(scores)
		hours = append(hours, hour)
	}
	if len(hours) == 0 {
		return nil
	}
	return exec(tx.NewInsert().Model(&hours).On("CONFLICT (person_id, hour) DO UPDATE").Exec(ctx))
}

// Trend compares a person's first and latest window of turns, and sums each week.
func (l *Ledger) Trend(ctx context.Context, personID string, window int) (domain.Trend, error) {
	turns := func(order string, limit int) *bun.SelectQuery {
		return countedTurns(l.db).Where("t.person_id = ?", personID).OrderExpr(order).Limit(int64(limit))
	}
	first, firstErr := scanScores(ctx, turns(newestTurnLast, window))
	latest, latestErr := scanScores(ctx, turns(newestTurn, window))
	outdated, outdatedErr := scanCounts(ctx, turns("t.detector DESC, t.started_at DESC", 1).
		Where("t.detector < (SELECT MAX(detector) FROM turns WHERE person_id = ?)", personID))
	hours, hoursErr := l.turnHours(ctx, personID)
	person, personErr := l.Person(ctx, personID)
	err := errors.Join(firstErr, latestErr, outdatedErr, hoursErr, personErr)
	record := domain.TurnRecord{First: first, Latest: latest, Hours: hours}
	if err == nil && len(outdated) > 0 {
		record.DetectorChanged = outdated[0].StartedAt
		record.SinceChange, err = scanScores(ctx, turns(newestTurnLast, 2*window).Where("t.started_at > ?", record.DetectorChanged))
	}
	return domain.NewTrend(record, window, zoneOf(person)), wrap("read trend", err)
}

func (l *Ledger) turnHours(ctx context.Context, personID string) ([]domain.Period, error) {
	var hours []turnHour
	err := l.db.NewSelect().Model(&hours).ExcludeColumn("person_id").Where("person_id = ? AND turns > 0", personID).Order("hour").Scan(ctx)
	periods := make([]domain.Period, len(hours))
	for i, hour := range hours {
		periods[i] = domain.Period{Start: time.Unix(hour.Hour*3600, 0), Tally: hour.Tally}
	}
	return periods, err
}
