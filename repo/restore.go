package repo

import (
	"context"
	"errors"
	"slices"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// A team's ledger that is restored from a backup would give out change numbers a second time, and laptops would
// take those changes for seen. So a server that starts skips ahead to the time of day. A laptop whose number
// was skipped has it from a past that is lost, and gives the team again what it has.

// SkipAhead moves the change numbers past any that a copy of this ledger can have given out.
func (l *Ledger) SkipAhead(ctx context.Context) error {
	return l.write(ctx, "skip change numbers", func(ctx context.Context, tx bun.Tx) error {
		last, err := tick(ctx, tx, 0)
		next := l.now().UnixMicro()
		if err != nil || next <= last {
			return err
		}
		return errors.Join(
			exec(tx.NewRaw("INSERT INTO skipped_changes (after_seq, before_seq) VALUES (?, ?)", last, next).Exec(ctx)),
			execAll(ctx, tx, next, "UPDATE card_clock SET seq = ?0"),
		)
	})
}

func (l *Ledger) skipped(ctx context.Context, seq int64) (bool, error) {
	return l.db.NewSelect().Table("skipped_changes").Where("after_seq < ?0 AND ?0 < before_seq", seq).Exists(ctx)
}

type sentForgetting struct {
	Kind               noteKind
	Subject, ProjectID string
}

// keepForgettings records those of a parcel that the team has taken.
func keepForgettings(ctx context.Context, tx bun.Tx, p *Parcel) error {
	var sent []sentForgetting
	for _, n := range p.notes {
		if n.Kind == noteForgottenCard || n.Kind == noteForgottenConversation {
			sent = append(sent, sentForgetting{n.Kind, n.Subject, n.ProjectID})
		}
	}
	if err := insertNew(ctx, tx, sent); err != nil || len(p.Revived) == 0 {
		return err
	}
	return exec(tx.NewDelete().Table("sent_forgettings").
		Where("project_id = ? AND kind = ? AND subject IN (?)", p.projectID, noteForgottenCard, bun.List(p.Revived)).Exec(ctx))
}

// OfferAgain answers a restored team: the user's words in a project, and what they forgot and
// has not come back since, go to it again, and the copy then starts over.
func (l *Ledger) OfferAgain(ctx context.Context, projectID string) error {
	return l.write(ctx, "offer the project again", func(ctx context.Context, tx bun.Tx) error {
		var notes []note
		var cards []domain.Card
		err := errors.Join(
			execAll(ctx, tx, projectID, "UPDATE shares SET seq = 0 WHERE project_id = ?0"),
			tx.NewRaw(`SELECT * FROM sent_forgettings WHERE project_id = ? AND CASE kind WHEN ?
				THEN subject IN (SELECT id FROM tombstones) ELSE subject NOT IN (SELECT id FROM conversations) END`, projectID, noteForgottenCard).Scan(ctx, &notes),
			tx.NewSelect().Model(&cards).Column("id", "project_id", "quotes").Where("project_id = ?", projectID).Order("seq").Scan(ctx),
		)
		if err != nil {
			return err
		}
		// The team would take a card that it lacks, and that quotes only teammates, for the user's own.
		cards = slices.DeleteFunc(cards, func(c domain.Card) bool { return len(c.Own().Quotes) == 0 })
		_, err = leave(ctx, tx, notes...)
		return errors.Join(err, noteCards(ctx, tx, noteCard, cards))
	})
}
