package repo

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"

	"github.com/tacit-memory/tacit/domain"
)

type upload struct {
	ConversationID string
	Events, Turns  int
}

type sentTalk struct {
	upload
	// observed is the record up to which the pool now has the conversation.
	observed int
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
		p.weigh(e.ID, e, 0)
		talk.Events = append(talk.Events, e)
	}
	if more = more || len(events) == domain.MaxUploadItems; !more {
		sent.observed = c.Records
		more = p.addTurns(&talk, &sent, turns)
	}
	if err := addContext(ctx, tx, &talk, c.ProjectID); err != nil {
		return false, err
	}
	p.entries += len(talk.Whispered) + len(talk.Given) + len(talk.Marks)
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
		if p.weigh(turn.ID, turn.Digest, len(turn.Calls)+len(turn.MidTurnMessages)+len(turn.RejectionFeedback)) {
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
			WHERE conversation_id = ? AND by_observer IS NULL ORDER BY number DESC LIMIT ?`, id, domain.MaxUploadItems).Scan(ctx, &talk.Marks),
	)
}

// markSent moves a conversation's cursors. The records that the pool now has become a batch
// that settleUploads settles, and their intents are the pool's to answer.
func markSent(ctx context.Context, tx bun.Tx, talk sentTalk) error {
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
	b.State = domain.BatchUploaded
	return errors.Join(
		moveCursor(ctx, tx, b, b.LastRecord),
		exec(tx.NewInsert().Model(&b).On("CONFLICT (id) DO UPDATE").Exec(ctx)),
		exec(tx.NewDelete().Table("intents").
			Where("conversation_id = ? AND state = ? AND event_id IN (?)", c.ID, domain.IntentOpen, batchEvents(tx, b).Column("id")).Exec(ctx)),
	)
}

// unreadUploads selects the batches that the pool was sent, and is not known to have read.
func unreadUploads() schema.QueryWithArgs {
	return bun.SafeQuery("state = ? AND settled_at = ?", domain.BatchUploaded, time.Time{})
}

// settleUploads records that the pool has read all that it was sent, which may now be pruned in time.
func (l *Ledger) settleUploads(ctx context.Context, tx bun.Tx) error {
	return exec(tx.NewUpdate().Table("batches").Set("settled_at = ?", l.now()).Where("?", unreadUploads()).Exec(ctx))
}

// reclaimUploads makes what the pool may not have read of a project unread on the laptop, with its intents.
// The pool erases a leaver's conversations, so nobody else will read them.
func (l *Ledger) reclaimUploads(ctx context.Context, tx bun.Tx, projectID string) error {
	var batches []domain.Batch
	err := tx.NewRaw("DELETE FROM batches WHERE ? AND conversation_id IN (SELECT id FROM conversations WHERE project_id = ?) RETURNING *",
		unreadUploads(), projectID).Scan(ctx, &batches)
	if err != nil {
		return err
	}
	for _, b := range batches {
		var said []domain.Event
		err := errors.Join(
			exec(tx.NewRaw("UPDATE conversations SET observed = ?0 WHERE id = ?1 AND observed > ?0", b.FirstRecord-1, b.ConversationID).Exec(ctx)),
			batchEvents(tx, b).Where("role = ? AND "+uncited, domain.RoleUser).
				Where("id NOT IN (SELECT event_id FROM intents WHERE conversation_id = ?)", b.ConversationID).Scan(ctx, &said),
		)
		if err != nil {
			return err
		}
		if err := l.addIntents(ctx, tx, domain.Conversation{ID: b.ConversationID, PersonID: domain.Self}, said, false); err != nil {
			return err
		}
	}
	return nil
}
