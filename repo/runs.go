package repo

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

type runRow struct {
	bun.BaseModel `bun:"table:runs,alias:run"`
	domain.Run
	InputTokens, CachedTokens, OutputTokens *int
}

func newRunRow(run domain.Run) *runRow {
	row := &runRow{Run: run}
	if used := run.Usage; used != nil {
		row.InputTokens, row.CachedTokens, row.OutputTokens = &used.Input, &used.Cached, &used.Output
	}
	return row
}

func (r runRow) run() domain.Run {
	if r.InputTokens != nil {
		r.Usage = &domain.Usage{Input: *r.InputTokens, Cached: *r.CachedTokens, Output: *r.OutputTokens}
	}
	return r.Run
}

// StartRun records a model call as in flight. If its person has used dailyTokens on calls of its demand
// in their local day, it records nothing and returns a *domain.HoldError.
func (l *Ledger) StartRun(ctx context.Context, run domain.Run, dailyTokens int) error {
	return l.write(ctx, "start run", func(ctx context.Context, tx bun.Tx) error {
		run.StartedAt = l.now()
		if dailyTokens != domain.Uncapped {
			start, end, err := lockDay(ctx, tx, run.PersonID, run.StartedAt)
			if err != nil {
				return err
			}
			spent := domain.Spending{Left: end.Sub(run.StartedAt)}
			if err := spending(tx, run.Demand, start, end).Where("person_id = ?", run.PersonID).Scan(ctx, &spent.Settled, &spent.InFlight); err != nil {
				return err
			}
			if err := spent.Admit(dailyTokens); err != nil {
				return err
			}
		}
		return exec(tx.NewInsert().Model(newRunRow(run)).Exec(ctx))
	})
}

// FinishRun records how a model call ended.
func (l *Ledger) FinishRun(ctx context.Context, run domain.Run) error {
	return l.jot(ctx, "finish run", func(ctx context.Context, db bun.IDB) error { // if it is undone, the estimate stands
		return exec(db.NewUpdate().Model(newRunRow(run)).ExcludeColumn("started_at").Where("id = ?", run.ID).Exec(ctx))
	})
}

// Run returns the record of one model call.
func (l *Ledger) Run(ctx context.Context, id string) (domain.Run, error) {
	var row runRow
	err := l.db.NewSelect().Model(&row).Where("id = ?", id).Scan(ctx)
	return row.run(), wrap("run "+id, err)
}
