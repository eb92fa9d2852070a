package repo

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

type turnMark struct {
	TurnID             string
	ByObserver, ByUser *bool
}

// MarkByObserver records, by turn id, whether the observer holds that turns were corrected.
// Each batch shows it only some of a turn's messages, so a correction once seen stays.
func (l *Ledger) MarkByObserver(ctx context.Context, corrected map[string]bool) error {
	if len(corrected) == 0 {
		return nil
	}
	return l.write(ctx, "mark turns", func(ctx context.Context, tx bun.Tx) error {
		for _, id := range slices.Sorted(maps.Keys(corrected)) {
			mark := corrected[id]
			err := l.mark(ctx, tx, turnMark{TurnID: id, ByObserver: &mark},
				"by_observer = COALESCE(turn_mark.by_observer, FALSE) OR EXCLUDED.by_observer")
			if err != nil && !errors.Is(err, sql.ErrNoRows) {
				return err
			}
		}
		return nil
	})
}

// MarkByUser records whether the user holds that a turn was corrected. Nil takes their mark back.
func (l *Ledger) MarkByUser(ctx context.Context, turnID string, corrected *bool) error {
	return l.write(ctx, "mark turn "+turnID, func(ctx context.Context, tx bun.Tx) error {
		return errors.Join(l.markByUser(ctx, tx, turnID, corrected), noteTurn(ctx, tx, turnID))
	})
}

func (l *Ledger) markByUser(ctx context.Context, tx bun.Tx, turnID string, corrected *bool) error {
	return l.mark(ctx, tx, turnMark{TurnID: turnID, ByUser: corrected}, "by_user = EXCLUDED.by_user")
}

func (l *Ledger) mark(ctx context.Context, tx bun.Tx, mark turnMark, update string) error {
	var person string
	if err := tx.NewRaw("UPDATE turns SET examined = FALSE WHERE id = ? RETURNING person_id", mark.TurnID).Scan(ctx, &person); err != nil {
		return err
	}
	if err := exec(tx.NewInsert().Model(&mark).On("CONFLICT (turn_id) DO UPDATE").Set(update).Exec(ctx)); err != nil {
		return err
	}
	return l.makeDue(ctx, tx, domain.NewJob(domain.JobGrade, person, person, domain.QueueQuick))
}
