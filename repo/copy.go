package repo

import (
	"context"
	"errors"
	"slices"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// ErrUnsent means that the laptop has changes of its own, which go to the team before it takes any.
// That order alone makes every copy end as the server's.
var ErrUnsent = errors.New("local changes are still to be sent")

func checkSent(ctx context.Context, tx bun.Tx, where string, args ...any) error {
	unsent, err := tx.NewSelect().Table("outbox").Where("kind NOT IN (?, ?)", noteTalk, noteWake).Where(where, args...).Exists(ctx)
	if err == nil && unsent {
		return ErrUnsent
	}
	return err
}

// CopyFeed brings the laptop's copy of a shared project up to a page of the team's feed.
// It reports whether words were erased, which the caller must Shred once it has copied all its pages.
func (l *Ledger) CopyFeed(ctx context.Context, projectID string, feed domain.Feed) (erased bool, err error) {
	err = l.write(ctx, "copy the team's changes", func(ctx context.Context, tx bun.Tx) error {
		shared, err := changed(tx.NewUpdate().Table("shares").Set("seq = ?", feed.Seq).Where("project_id = ?", projectID).Exec(ctx))
		if err != nil || !shared {
			return err
		}
		if err := checkSent(ctx, tx, "project_id = ?", projectID); err != nil {
			return err
		}
		forgot, err := copyForgetting(ctx, tx, projectID, feed.Forgotten)
		if err != nil {
			return err
		}
		trimmed, err := copyCards(ctx, tx, projectID, feed.Cards)
		if erased = forgot || trimmed; err != nil {
			return err
		}
		if !feed.More {
			if err := copyReviews(ctx, tx, projectID, feed.Reviews); err != nil {
				return err
			}
		}
		// The notes that copying has left would only tell the team what it just said.
		return exec(tx.NewDelete().Table("outbox").Where("project_id = ? AND kind <> ?", projectID, noteTalk).Exec(ctx))
	})
	return erased && err == nil, err
}

// copyForgetting reports whether the laptop had any of the cards.
func copyForgetting(ctx context.Context, tx bun.Tx, projectID string, ids []string) (bool, error) {
	held, err := cardsByID(ctx, tx, ids)
	if err != nil {
		return false, err
	}
	// A tombstone for the others too makes it a revival if the user imports one.
	var strangers []domain.Card
	for _, id := range ids {
		if !slices.ContainsFunc(held, func(c domain.Card) bool { return c.ID == id }) {
			strangers = append(strangers, domain.Card{ID: id, ProjectID: projectID})
		}
	}
	held = slices.DeleteFunc(held, func(c domain.Card) bool { return c.ProjectID != projectID })
	if _, err := forgetVersions(ctx, tx, held); err != nil {
		return false, err
	}
	return len(held) > 0, deleteCards(ctx, tx, strangers)
}

// copyCards reports whether a card has lost words.
func copyCards(ctx context.Context, tx bun.Tx, projectID string, shared []domain.SharedCard) (trimmed bool, err error) {
	if len(shared) == 0 {
		return false, nil
	}
	cards := make([]domain.Card, len(shared))
	var links []domain.Link
	for i, s := range shared {
		if s.PersonID, s.ProjectID = domain.Self, projectID; s.ByTeammate {
			s.PersonID = domain.Teammate
		}
		cards[i] = s.Card
		if err := cards[i].Validate(); err != nil {
			return false, err
		}
		links = append(links, domain.BothWays(s.ID, s.Links)...)
	}
	ids := domain.CardIDs(cards)
	held, err := cardsByID(ctx, tx, ids)
	if err != nil {
		return false, err
	}
	for _, old := range held {
		card := &cards[slices.Index(ids, old.ID)]
		if old.ProjectID != projectID {
			if err := moveAside(ctx, tx, old); err != nil {
				return false, err
			}
			continue
		}
		if old.Global && card.Bucket.Personal() { // the team is not told when a typed card becomes global
			*card = card.Everywhere()
		}
		trimmed = trimmed || slices.ContainsFunc(old.Quotes, func(q domain.Quote) bool {
			return !slices.ContainsFunc(card.Quotes, func(kept domain.Quote) bool { return kept.Text == q.Text })
		})
	}
	err = execAll(ctx, tx, bun.List(ids), "DELETE FROM tombstones WHERE id IN (?0)", "DELETE FROM citations WHERE card_id IN (?0)")
	return trimmed, errors.Join(err, saveCards(ctx, tx, cards...), insertNew(ctx, tx, links))
}

// moveAside gives a new id to another project's card, which was imported under one that the team uses.
func moveAside(ctx context.Context, tx bun.Tx, card domain.Card) error {
	from := card.ID
	card.ID = domain.NewID("c", card.ProjectID, from)
	for _, statement := range []string{
		"UPDATE cards SET supersedes = ?0 WHERE supersedes = ?1 AND project_id = ?2",
		"UPDATE cards SET superseded_by = ?0 WHERE superseded_by = ?1 AND project_id = ?2",
		"UPDATE links SET card_id = ?0 WHERE card_id = ?1",
		"UPDATE links SET other_id = ?0 WHERE other_id = ?1",
	} {
		if err := exec(tx.NewRaw(statement, card.ID, from, card.ProjectID).Exec(ctx)); err != nil {
			return err
		}
	}
	return saveCards(ctx, tx, card)
}

func copyReviews(ctx context.Context, tx bun.Tx, projectID string, pending []domain.Review) error {
	if err := exec(tx.NewDelete().Table("reviews").Where("project_id = ? AND state = ?", projectID, domain.ReviewPending).Exec(ctx)); err != nil || len(pending) == 0 {
		return err
	}
	for i := range pending {
		pending[i].PersonID, pending[i].ProjectID = domain.Self, projectID
	}
	return exec(tx.NewInsert().Model(&pending).On("CONFLICT (id) DO UPDATE").Exec(ctx))
}
