package repo

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// AskAnalyses leaves to a worker the analyses that a person asked for, of those turns that the
// ledger has the text of. A bootstrap takes a report that is there already as its own.
func (l *Ledger) AskAnalyses(ctx context.Context, personID string, trigger domain.Trigger, turnIDs []string) error {
	return l.write(ctx, "ask for analyses", func(ctx context.Context, tx bun.Tx) error {
		if err := lockPerson(ctx, tx, personID); err != nil {
			return err
		}
		var turns []struct {
			ID       string
			Reported bool
		}
		err := tx.NewRaw(`SELECT id, EXISTS (SELECT 1 FROM reports WHERE turn_id = id) AS reported
			FROM turns WHERE id IN (?) AND person_id = ? AND NOT erased`, bun.List(turnIDs), personID).Scan(ctx, &turns)
		if err != nil || len(turns) == 0 {
			return err
		}
		for _, turn := range turns {
			a, state := domain.Analysis{TurnID: turn.ID, Trigger: trigger, PersonID: personID, At: l.now()}, domain.AnalysisDue
			if turn.Reported && trigger == domain.TriggerBootstrap {
				state = domain.AnalysisDone
			}
			if _, err := setAnalysis(ctx, tx, a, state); err != nil {
				return err
			}
		}
		return l.makeDueNow(ctx, tx, trigger.Job(personID, turns[0].ID))
	})
}

// WithdrawAnalyses takes back what AskAnalyses left and no worker has done.
func (l *Ledger) WithdrawAnalyses(ctx context.Context, personID string, trigger domain.Trigger, turnIDs []string) error {
	return l.write(ctx, "withdraw analyses", func(ctx context.Context, tx bun.Tx) error {
		if err := lockPerson(ctx, tx, personID); err != nil {
			return err
		}
		err := exec(tx.NewDelete().Table("analyses").
			Where(`turn_id IN (?) AND "trigger" = ? AND state = ?`, bun.List(turnIDs), trigger, domain.AnalysisDue).Exec(ctx))
		if err != nil || trigger != domain.TriggerBootstrap { // a turn's job may have automatic analyses to do
			return err
		}
		return dropJob(ctx, tx, trigger.Job(personID, "").JobKey)
	})
}

func dropJob(ctx context.Context, tx bun.Tx, key domain.JobKey) error {
	return exec(tx.NewDelete().Table("jobs").Where("kind = ? AND subject = ?", key.Kind, key.Subject).Exec(ctx))
}

// makeDueNow is makeDue for a user who is waiting, so that a held job is tried again at once.
func (l *Ledger) makeDueNow(ctx context.Context, tx bun.Tx, job domain.Job) error {
	return errors.Join(
		exec(tx.NewUpdate().Table("jobs").Set("reason = '', attempts = 0, held_since = ?", time.Time{}).
			Where("kind = ? AND subject = ?", job.Kind, job.Subject).Exec(ctx)),
		l.makeDue(ctx, tx, job),
	)
}

// AnalysesOf returns what has become of one trigger for each of the turns that it fired for.
func (l *Ledger) AnalysesOf(ctx context.Context, trigger domain.Trigger, turnIDs []string) (analyses []domain.Analysis, err error) {
	err = l.db.NewSelect().Model(&analyses).Where(`"trigger" = ? AND turn_id IN (?)`, trigger, bun.List(turnIDs)).
		Where("EXISTS (SELECT 1 FROM turns WHERE id = turn_id AND NOT erased)").Scan(ctx)
	return analyses, wrap("list analyses", err)
}

// Unlearned returns the turns, oldest first, that wait for a person's bootstrap.
func (l *Ledger) Unlearned(ctx context.Context, personID string) (turnIDs []string, err error) {
	err = l.db.NewRaw(`SELECT t.id FROM analyses AS a JOIN turns AS t ON t.id = a.turn_id
		WHERE a.person_id = ? AND a."trigger" = ? AND a.state = ? ORDER BY `+newestTurnLast,
		personID, domain.TriggerBootstrap, domain.AnalysisDue).Scan(ctx, &turnIDs)
	return turnIDs, wrap("list turns to learn from", err)
}

// Progress says how a job stands. One that is gone has settled.
func (l *Ledger) Progress(ctx context.Context, key domain.JobKey) (p domain.Progress, err error) {
	err = l.db.NewSelect().Table("jobs").Column("reason").Where("kind = ? AND subject = ?", key.Kind, key.Subject).Scan(ctx, &p.Reason)
	if errors.Is(err, sql.ErrNoRows) {
		return p, nil
	}
	p.Running = p.Reason == ""
	return p, wrap("read job", err)
}

// DueAnalyses returns what a turn's job has to do: first what the user asked for, since no budget holds that, then the oldest.
func (l *Ledger) DueAnalyses(ctx context.Context, turnID string) (analyses []domain.Analysis, err error) {
	err = l.db.NewSelect().Model(&analyses).Where(`turn_id = ? AND state = ? AND "trigger" <> ?`, turnID, domain.AnalysisDue, domain.TriggerBootstrap).
		OrderExpr(`"trigger" <> ?, at, "trigger"`, domain.TriggerManual).Scan(ctx)
	return analyses, wrap("list analyses", err)
}

// FailAnalysis records that an analysis ended without a report.
func (l *Ledger) FailAnalysis(ctx context.Context, a domain.Analysis) error {
	return l.write(ctx, "fail analysis", func(ctx context.Context, tx bun.Tx) error {
		_, err := setAnalysis(ctx, tx, a, domain.AnalysisFailed)
		return err
	})
}

// setAnalysis moves an analysis to a state. It reports false if an automatic analysis had ended
// already; the user may ask any number of times.
func setAnalysis(ctx context.Context, tx bun.Tx, a domain.Analysis, state domain.AnalysisState) (bool, error) {
	a.State = state
	if !a.Trigger.Automatic() {
		return changed(tx.NewInsert().Model(&a).On(`CONFLICT (turn_id, "trigger") DO UPDATE`).Exec(ctx))
	}
	return changed(tx.NewUpdate().Table("analyses").Set("state = ?", state).
		Where(`turn_id = ? AND "trigger" = ? AND state = ?`, a.TurnID, a.Trigger, domain.AnalysisDue).Exec(ctx))
}
