package repo

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// A parcel is closed once it has parcelBytes or parcelEntries, which are the items of its lists.
// With one more of the largest things that may go, it is still under a request's limits.
const (
	parcelBytes, mostBytes     = 2 << 20, 13 << 20
	parcelEntries, mostEntries = 30_000, 60_000
	parcelTalks                = 50
)

// Parcel is the next Upload of a project, with what to strike off once the team has it.
type Parcel struct {
	domain.Upload
	// TooLarge names what no request could carry. It stays on the laptop.
	TooLarge []string

	projectID string
	bytes     int
	entries   int
	notes     []note
	talks     []sentTalk
}

// Empty reports whether the outbox had nothing for the project.
func (p *Parcel) Empty() bool { return len(p.notes)+len(p.talks) == 0 }

func (p *Parcel) full() bool { return p.bytes >= parcelBytes || p.entries >= parcelEntries }

// weigh counts into the parcel a thing with some entries in its own lists, and reports false if it is too large to go.
func (p *Parcel) weigh(id string, thing any, entries int) bool {
	text, _ := json.Marshal(thing)
	if len(text) > mostBytes || entries > mostEntries {
		p.TooLarge = append(p.TooLarge, id)
		return false
	}
	p.bytes, p.entries = p.bytes+len(text), p.entries+1+entries
	return true
}

// Pack gathers the next parcel of a shared project: forgetting first, then cards, then live talk, then history.
func (l *Ledger) Pack(ctx context.Context, projectID string) (*Parcel, error) {
	p := &Parcel{projectID: projectID}
	// One transaction sees a forgetting either whole or not at all.
	return p, l.write(ctx, "gather changes", func(ctx context.Context, tx bun.Tx) error {
		var notes []note
		err := tx.NewSelect().Model(&notes).Where("project_id = ? AND kind <> ?", projectID, noteTalk).
			OrderExpr("kind = ?, kind = ?, kind <> ?, rowid", noteReview, noteCard, noteWithdrawal).Limit(domain.MaxUploadItems).Scan(ctx)
		if err != nil {
			return err
		}
		for _, n := range notes {
			if p.full() {
				return nil
			}
			// What has been deleted since it was noted needs no sending.
			if err := p.add(ctx, tx, n); err != nil && !errors.Is(err, sql.ErrNoRows) {
				return err
			}
			if p.notes = append(p.notes, n); p.Withdraw { // which covers all the rest
				return nil
			}
		}
		if len(notes) == domain.MaxUploadItems {
			return nil
		}
		return p.addTalks(ctx, tx)
	})
}

func (p *Parcel) add(ctx context.Context, tx bun.Tx, n note) error {
	switch n.Kind {
	case noteWithdrawal:
		p.Withdraw = true
	case noteForgottenCard:
		p.ForgottenCards = append(p.ForgottenCards, n.Subject)
	case noteForgottenConversation:
		p.ForgottenConversations = append(p.ForgottenConversations, n.Subject)
	case noteRevival:
		if _, err := cardByID(ctx, tx, n.Subject); err != nil {
			return err
		}
		p.Revived = append(p.Revived, n.Subject)
	case noteReview:
		var review domain.Review
		if err := tx.NewSelect().Model(&review).Where("id = ?", n.Subject).Scan(ctx); err != nil {
			return err
		}
		p.Reviews = append(p.Reviews, review)
	case noteFeedback:
		var r rewriteRow
		if err := tx.NewSelect().Model(&r).Where("id = ?", n.Subject).Scan(ctx); err != nil {
			return err
		}
		p.Feedback = append(p.Feedback, domain.Feedback{RewriteID: r.ID, Applied: !r.AppliedAt.IsZero(), Vote: r.Vote, Reason: r.Reason})
	case noteCard:
		return p.addCard(ctx, tx, n.Subject)
	}
	return nil
}

func (p *Parcel) addCard(ctx context.Context, tx bun.Tx, id string) error {
	card, err := cardByID(ctx, tx, id)
	if err != nil || card.ProjectID != p.projectID {
		return err
	}
	if card.Private() { // unless it corrects a card that the team has
		versions, err := history(ctx, tx, card.ID)
		if err != nil || !slices.ContainsFunc(versions, func(c domain.Card) bool { return !c.Private() }) {
			return err
		}
	}
	shared := domain.SharedCard{Card: card}
	if err := tx.NewSelect().Model(&shared.Links).Where("card_id = ?", card.ID).Scan(ctx); err != nil {
		return err
	}
	if p.weigh(card.ID, shared, len(card.Quotes)+len(card.Cues)+len(shared.Links)) {
		p.Cards = append(p.Cards, shared)
	}
	return nil
}

// Delivered strikes off a parcel that the team has taken, and reports whether the project has more to send.
func (l *Ledger) Delivered(ctx context.Context, p *Parcel, receipt domain.UploadReceipt) (more bool, err error) {
	err = l.write(ctx, "record upload", func(ctx context.Context, tx bun.Tx) error {
		if err := errors.Join(discard(ctx, tx, p.notes), keepForgettings(ctx, tx, p)); err != nil {
			return err
		}
		for _, talk := range p.talks {
			if err := markSent(ctx, tx, talk); err != nil {
				return err
			}
		}
		if p.Withdraw {
			return l.unshare(ctx, tx, p.projectID)
		}
		var renamed []domain.Card
		for _, card := range p.Cards {
			if slices.Contains(receipt.Renamed, card.ID) {
				renamed = append(renamed, card.Card)
			}
		}
		more, err = tx.NewSelect().Table("outbox").Where("project_id = ?", p.projectID).Exists(ctx)
		return errors.Join(err, deleteCards(ctx, tx, renamed))
	})
	return more, err
}
