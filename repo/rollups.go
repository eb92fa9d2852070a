package repo

import (
	"context"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// rollUpAfter keeps the health checks' 24 hours, the day's budgets and every call in flight out of the roll-ups.
const rollUpAfter = 48 * time.Hour

// rollup is what the records of one local day add up to. Days without records have none, except the latest.
type rollup struct {
	StartedAt, EndedAt time.Time
	Activity           domain.Activity
	ObserverTimes      []time.Duration
}

// middle places the roll-up in one day, even if the zone has changed since it was made.
func (r rollup) middle() time.Time { return r.StartedAt.Add(r.EndedAt.Sub(r.StartedAt) / 2) }

// rolledUntil returns the time before which the roll-ups stand for the records. It disregards any that a wrong clock made.
func (l *Ledger) rolledUntil(ctx context.Context) (time.Time, error) {
	var ends []time.Time
	err := l.often(ctx, &ends, "SELECT ended_at FROM rollups WHERE ended_at <= $1 ORDER BY started_at DESC LIMIT 1", l.now())
	if len(ends) == 0 {
		return time.Time{}, err
	}
	return ends[0], err
}

const firstRecordSince = `SELECT MIN(at) FROM (
	SELECT MIN(started_at) AS at FROM attempts WHERE started_at >= ?0
	UNION ALL SELECT MIN(created_at) FROM proposals WHERE created_at >= ?0
	UNION ALL SELECT MIN(started_at) FROM runs WHERE started_at >= ?0
	UNION ALL SELECT MIN(at) FROM whispers WHERE at >= ?0) AS firsts`

// RollUp adds up the records of each finished day that has no roll-up yet.
func (l *Ledger) RollUp(ctx context.Context) error {
	now := l.Now()
	last, end := domain.LocalDay(now.Add(-rollUpAfter-24*time.Hour), now.Location())
	from, err := l.rolledUntil(ctx)
	for err == nil && from.Before(end) {
		var first bun.NullTime
		if err := l.db.NewRaw(firstRecordSince, from).Scan(ctx, &first); err != nil {
			return wrap("roll up", err)
		}
		if first.IsZero() || first.After(last) {
			first.Time = last
		}
		var day rollup
		if day.StartedAt, day.EndedAt = domain.LocalDay(first.Time, now.Location()); day.StartedAt.Before(from) { // the zone has changed
			day.StartedAt = from
		}
		err, from = l.rollUp(ctx, day), day.EndedAt
	}
	return wrap("roll up", err)
}

func (l *Ledger) rollUp(ctx context.Context, day rollup) error {
	day.Activity = domain.NewActivity()
	if err := l.addRecords(ctx, &day.Activity, day.StartedAt, day.EndedAt); err != nil {
		return err
	}
	day.ObserverTimes = day.Activity.ObserverTimes
	return l.write(ctx, "save", func(ctx context.Context, tx bun.Tx) error {
		if err := execAll(ctx, tx, l.now(), "DELETE FROM rollups WHERE ended_at > ?0"); err != nil {
			return err
		}
		// Another scheduler may have got there first, and in another zone.
		taken, err := tx.NewSelect().Table("rollups").Where("ended_at > ? AND started_at < ?", day.StartedAt, day.EndedAt).Exists(ctx)
		if taken || err != nil {
			return err
		}
		return insertNew(ctx, tx, []rollup{day})
	})
}
