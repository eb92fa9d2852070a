package repo

import (
	"context"
	"time"
	_ "time/tzdata" // a person's day must not depend on the server having zone files

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// lockDay returns the bounds of a person's local day. It locks the person until the
// transaction ends, so that workers spend that day's budgets one at a time.
func lockDay(ctx context.Context, tx bun.Tx, personID string, now time.Time) (start, end time.Time, err error) {
	var person domain.Person
	if err := forUpdate(tx.NewSelect().Model(&person).Where("id = ?", personID)).Scan(ctx); err != nil {
		return start, end, err
	}
	start, end = domain.LocalDay(now, zoneOf(person))
	return start, end, nil
}

func zoneOf(person domain.Person) *time.Location {
	zone, err := time.LoadLocation(person.Timezone)
	if person.Timezone == "" || err != nil {
		return time.Local
	}
	return zone
}

// spending selects the settled and the in-flight tokens of one demand in a day. A clock that ran ahead may have left later ones.
func spending(db bun.IDB, demand domain.Demand, start, end time.Time) *bun.SelectQuery {
	const sum = "CAST(COALESCE(SUM(tokens) FILTER (WHERE outcome ? ?), 0) AS BIGINT)"
	return db.NewSelect().Table("runs").
		ColumnExpr(sum, bun.Safe("<>"), domain.RunStarted).ColumnExpr(sum, bun.Safe("="), domain.RunStarted).
		Where("demand = ? AND started_at >= ? AND started_at < ?", demand, start, end)
}

// TeamSpending returns the tokens of one demand that everyone together has used in the current day in UTC.
func (l *Ledger) TeamSpending(ctx context.Context, demand domain.Demand) (spent domain.Spending, err error) {
	now := l.now()
	start, end := domain.LocalDay(now, time.UTC)
	spent.Left = end.Sub(now)
	err = spending(l.db, demand, start, end).Scan(ctx, &spent.Settled, &spent.InFlight)
	return spent, wrap("add up the team's tokens", err)
}
