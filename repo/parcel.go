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

// A parcel is closed once it has parcelBytes. With one more item of up to largestItem it is still under a request's limit.
const (
	parcelBytes = 2 << 20
	largestItem = 13 << 20
	parcelTalks = 50
)

// Parcel is the next Upload of a project, with what to strike off once the team has it.
type Parcel struct {
	domain.Upload
	// TooLarge names what no request could carry. It stays on the laptop.
	TooLarge []string

	projectID string
	bytes     int
	notes     []note
	talks     []sentTalk
}

type upload struct {
	ConversationID string
	Events, Turns  int
}

type sentTalk struct {
	upload
	// observed is the record up to which the pool now has the conversation.
	observed int
}

// Empty reports whether the outbox had nothing for the project.
func (p *Parcel) Empty() bool { return len(p.notes)+len(p.talks) == 0 }

func (p *Parcel) full() bool { return p.bytes >= parcelBytes }

// weigh counts an item into the parcel, and reports false if it is too large to go.
func (p *Parcel) weigh(id string, item any) bool {
	text, _ := json.Marshal(item)
	if len(text) > largestItem {
		p.TooLarge = append(p.TooLarge, id)
		return false
	}
	p.bytes += len(text)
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
	if p.weigh(card.ID, shared) {
		p.Cards = append(p.Cards, shared)
	}
	return nil
}

func (p *Parcel) addTalks(ctx context.Context, tx bun.Tx) error {
	var notes []note
	err := tx.NewSelect().Model(&notes).Where("project_id = ? AND kind = ?", p.projectID, noteTalk).
		OrderExpr("(SELECT history FROM conversations WHERE id = subject), rowid").Limit(parcelTalks).Scan(ctx)
	if err != nil {
		return err
	}
	for _, n := range notes {
		if p.full() {
			break
		}
		more, err := p.addTalk(ctx, tx, n.Subject)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		if !more {
			p.notes = append(p.notes, n)
		}
	}
	return nil
}

// addTalk adds the next stretch of a conversation, and reports whether more is left.
func (p *Parcel) addTalk(ctx context.Context, tx bun.Tx, id string) (more bool, err error) {
	var c domain.Conversation
	if err := tx.NewSelect().Model(&c).Where("id = ?", id).Scan(ctx); err != nil {
		return false, err
	}
	sent := sentTalk{upload: upload{ConversationID: id}, observed: c.Records}
	if err := tx.NewSelect().Model(&sent.upload).Where("conversation_id = ?", id).Scan(ctx); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return false, err
	}
	talk := domain.Talk{ConversationID: id, Path: c.Path, History: c.History, LiveSince: c.LiveSince, StartedAt: c.StartedAt}
	var events []domain.Event
	var turns []domain.Turn
	err = errors.Join(
		tx.NewSelect().Model(&events).Where("conversation_id = ? AND record > ? AND seq > ?", id, c.Observed, sent.Events).Order("record", "seq").Limit(domain.MaxUploadItems).Scan(ctx),
		tx.NewSelect().Model(&turns).Where("conversation_id = ? AND number > ? AND NOT erased", id, sent.Turns).Order("number").Limit(domain.MaxUploadItems).Scan(ctx),
	)
	if err != nil {
		return false, err
	}
	for _, e := range events {
		if p.full() {
			more = true
			break
		}
		sent.Events, sent.observed = e.Seq, e.Record-1
		e.ConversationID, e.Seq, e.Record = "", 0, 0
		p.weigh(e.ID, e)
		talk.Events = append(talk.Events, e)
	}
	if more = more || len(events) == domain.MaxUploadItems; !more {
		sent.observed = c.Records
		more = p.addTurns(&talk, &sent, turns)
	}
	if err := addContext(ctx, tx, &talk, c.ProjectID); err != nil {
		return false, err
	}
	p.Talk, p.talks = append(p.Talk, talk), append(p.talks, sent)
	return more, nil
}

// addTurns adds an unbroken run of turns, so that the pool numbers them as the laptop does.
func (p *Parcel) addTurns(talk *domain.Talk, sent *sentTalk, turns []domain.Turn) (more bool) {
	for i, turn := range turns {
		if i == 0 {
			talk.TurnsBefore = turn.Number - 1
		} else if sent.Turns = turns[i-1].Number; p.full() || turn.Number != turns[i-1].Number+1 {
			return true
		}
		if p.weigh(turn.ID, turn.Digest) {
			talk.Digests = append(talk.Digests, turn.Digest)
		}
		if turn.Followed { // until then it may change, and goes again
			sent.Turns = turn.Number
		}
	}
	return len(turns) == domain.MaxUploadItems
}

// addContext tells what a conversation was given, as far as that is the team's to know.
func addContext(ctx context.Context, tx bun.Tx, talk *domain.Talk, projectID string) error {
	id := talk.ConversationID
	return errors.Join(
		tx.NewRaw(`SELECT DISTINCT card_id FROM whispers JOIN cards ON cards.id = card_id
			WHERE conversation_id = ? AND delivered AND project_id = ?`, id, projectID).Scan(ctx, &talk.Whispered),
		tx.NewRaw(`SELECT subject, version, trial_id, proof_id, held_out, withdrawn, unit, after_turn, until_turn, at FROM given
			WHERE conversation_id = ? AND subject IN (SELECT id FROM directives WHERE home = ?)`, id, teamHome).Scan(ctx, &talk.Given),
		tx.NewRaw(`SELECT turn_id, by_user FROM turn_marks JOIN turns ON turns.id = turn_id
			WHERE conversation_id = ? AND by_observer IS NULL`, id).Scan(ctx, &talk.Marks),
	)
}

// Delivered strikes off a parcel that the team has taken, and reports whether the project has more to send.
func (l *Ledger) Delivered(ctx context.Context, p *Parcel, receipt domain.UploadReceipt) (more bool, err error) {
	err = l.write(ctx, "record upload", func(ctx context.Context, tx bun.Tx) error {
		if err := discard(ctx, tx, p.notes); err != nil {
			return err
		}
		for _, talk := range p.talks {
			if err := l.markSent(ctx, tx, talk); err != nil {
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

// markSent moves a conversation's cursors. The records that the pool now has count as a settled batch,
// so that they are pruned in time, and their intents are the pool's to answer.
func (l *Ledger) markSent(ctx context.Context, tx bun.Tx, talk sentTalk) error {
	var c domain.Conversation
	if err := tx.NewSelect().Model(&c).Where("id = ?", talk.ConversationID).Scan(ctx); errors.Is(err, sql.ErrNoRows) {
		return nil // forgotten meanwhile
	} else if err != nil {
		return err
	}
	if err := exec(tx.NewInsert().Model(&talk.upload).On("CONFLICT (conversation_id) DO UPDATE").Exec(ctx)); err != nil || talk.observed <= c.Observed {
		return err
	}
	b := domain.NextBatch(c, talk.observed-c.Observed, nil)
	b.State, b.SettledAt = domain.BatchUploaded, l.now()
	return errors.Join(
		moveCursor(ctx, tx, b, b.LastRecord),
		exec(tx.NewInsert().Model(&b).On("CONFLICT (id) DO UPDATE").Exec(ctx)),
		exec(tx.NewDelete().Table("intents").
			Where("conversation_id = ? AND state = ? AND event_id IN (?)", c.ID, domain.IntentOpen, batchEvents(tx, b).Column("id")).Exec(ctx)),
	)
}
