package repo

import (
	"context"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// Examination is how turns are looked at once they have changed.
type Examination struct {
	// Analyse is false while steering is off: turns are then counted, and no trigger fires.
	Analyse  bool
	Triggers domain.TriggerRules
	Budget   domain.AnalysisBudget
}

// ExamineTurns takes a page of a person's changed turns, oldest first: it fires their triggers within
// the day's budget, verifies rewrites and sums the trend. It reports whether more may be waiting.
func (l *Ledger) ExamineTurns(ctx context.Context, personID string, how Examination) (more bool, err error) {
	err = l.write(ctx, "examine turns", func(ctx context.Context, tx bun.Tx) error {
		if err := lockPerson(ctx, tx, personID); err != nil {
			return err
		}
		// Claiming first makes a change that arrives meanwhile wait, and then clear the flag again.
		var ids []string
		err := tx.NewRaw(`UPDATE turns SET examined = TRUE WHERE id IN (
			SELECT id FROM turns WHERE person_id = ? AND NOT examined ORDER BY started_at LIMIT ?) RETURNING id`,
			personID, pageRows).Scan(ctx, &ids)
		if more = len(ids) == pageRows; err != nil || len(ids) == 0 {
			return err
		}
		page := func() *bun.SelectQuery {
			return selectTurns(tx).Where("t.id IN (?)", bun.List(ids)).OrderExpr(newestTurnLast)
		}
		turns, err := scanCounts(ctx, page())
		if err != nil {
			return err
		}
		if err := sumHours(ctx, tx, personID, turns); err != nil {
			return err
		}
		live, err := scanTurns(ctx, page().Where("t.live AND NOT t.erased AND "+isFinished))
		if err != nil || len(live) == 0 {
			return err
		}
		if how.Analyse {
			if err := l.fireTriggers(ctx, tx, live, how); err != nil {
				return err
			}
		}
		return verifyRewrites(ctx, tx, personID, ids)
	})
	return more, err
}

func (l *Ledger) fireTriggers(ctx context.Context, tx bun.Tx, turns []domain.MarkedTurn, how Examination) error {
	now := l.now()
	dayStart, dayEnd, err := lockDay(ctx, tx, turns[0].PersonID, now)
	if err != nil {
		return err
	}
	var used int
	if err := countAnalyses(tx, turns[0].PersonID, dayStart, dayEnd).Scan(ctx, &used); err != nil {
		return err
	}
	for _, turn := range turns {
		trigger, err := earnedTrigger(ctx, tx, turn, how.Triggers)
		if err != nil {
			return err
		}
		if trigger == "" {
			continue
		}
		analysis := domain.Analysis{TurnID: turn.ID, Trigger: trigger, PersonID: turn.PersonID, State: domain.AnalysisSkipped, At: now}
		if how.Budget.Allows(trigger, used) {
			used++
			analysis.State = domain.AnalysisDue
			if err := l.makeDue(ctx, tx, trigger.Job(turn.PersonID, turn.ID)); err != nil {
				return err
			}
		}
		if err := insertNew(ctx, tx, []domain.Analysis{analysis}); err != nil {
			return err
		}
	}
	return nil
}

// earnedTrigger returns the trigger that is new for a turn, if any. Only a correction follows an earlier one.
func earnedTrigger(ctx context.Context, tx bun.Tx, turn domain.MarkedTurn, rules domain.TriggerRules) (domain.Trigger, error) {
	before, err := scanCounts(ctx, selectTurns(tx).Where("t.conversation_id = ? AND t.number = ?", turn.ConversationID, turn.Number-1))
	if err != nil {
		return "", err
	}
	corrected, _ := turn.Marks.Corrected()
	trigger, fires := rules.Fire(turn.Digest, corrected, len(before) > 0 && before[0].Messy())
	if !fires {
		return "", nil
	}
	if pooled, err := sharedConversation(ctx, tx, turn.ConversationID); err != nil || pooled {
		return "", err
	}
	var earlier []domain.Trigger
	err = tx.NewSelect().Table("analyses").Column("trigger").Where("turn_id = ?", turn.ID).Scan(ctx, &earlier)
	if slices.Contains(earlier, trigger) || len(earlier) > 0 && trigger != domain.TriggerCorrection {
		return "", err
	}
	return trigger, err
}

func countAnalyses(db bun.IDB, personID string, from, to time.Time) *bun.SelectQuery {
	automatic := slices.DeleteFunc(domain.Triggers(), func(t domain.Trigger) bool { return !t.Automatic() })
	return db.NewSelect().Table("analyses").ColumnExpr("COUNT(*)").
		Where(`person_id = ? AND at >= ? AND at < ? AND state <> ? AND "trigger" IN (?)`,
			personID, from, to, domain.AnalysisSkipped, bun.List(automatic))
}
