package repo

import (
	"cmp"
	"context"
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
	end := func(order string) ([]domain.Score, error) {
		return scanScores(ctx, countedTurns(l.db).Where("t.person_id = ?", personID).OrderExpr(order).Limit(int64(window)))
	}
	var hours []turnHour
	first, firstErr := end(newestTurnLast)
	latest, latestErr := end(newestTurn)
	person, personErr := l.Person(ctx, personID)
	change, changeErr := detectorChange(ctx, l.db, personID)
	hoursErr := l.db.NewSelect().Model(&hours).ExcludeColumn("person_id").Where("person_id = ? AND turns > 0", personID).Order("hour").Scan(ctx)
	periods := make([]domain.Period, len(hours))
	for i, hour := range hours {
		periods[i] = domain.Period{Start: time.Unix(hour.Hour*3600, 0), Tally: hour.Tally}
	}
	if err := cmp.Or(firstErr, latestErr, personErr, changeErr, hoursErr); err != nil {
		return domain.Trend{}, wrap("read trend", err)
	}
	return domain.NewTrend(first, latest, window, periods, change, zoneOf(person)), nil
}
