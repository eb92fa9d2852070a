package repo

import (
	"context"
	"errors"
	"slices"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// Batches returns those of a conversation's batches that reach past a record, in order.
func (l *Ledger) Batches(ctx context.Context, conversationID string, after int) (batches []domain.Batch, err error) {
	err = l.db.NewSelect().Model(&batches).Where("conversation_id = ? AND last_record > ?", conversationID, after).
		Order("first_record", "last_record").Scan(ctx)
	return batches, wrap("list batches", err)
}

// Attempts returns the tries at a conversation's batches, oldest first.
func (l *Ledger) Attempts(ctx context.Context, conversationID string) (attempts []domain.Attempt, err error) {
	err = l.db.NewSelect().Model(&attempts).
		Where("batch_id IN (SELECT id FROM batches WHERE conversation_id = ?)", conversationID).Order("started_at", "id").Scan(ctx)
	return attempts, wrap("list attempts", err)
}

// BatchContent is what the observer reads of a batch.
type BatchContent struct {
	// Before is the event just before the batch, unless that has been pruned.
	Before *domain.Event
	Events []domain.Event
	// Intents are those still open.
	Intents []domain.Intent
	// Turns are those that the events belong to and the one before, in order, without their text.
	Turns []domain.Turn
	// Written are the cards that already quote the events, and Whispered those handed to the conversation.
	Written, Whispered []domain.Card
}

// BatchContent returns what a batch holds.
func (l *Ledger) BatchContent(ctx context.Context, b domain.Batch) (BatchContent, error) {
	var content BatchContent
	err := l.db.NewSelect().Model(&content.Events).
		Where("conversation_id = ? AND record BETWEEN ? AND ?", b.ConversationID, b.FirstRecord-1, b.LastRecord).Order("record", "seq").Scan(ctx)
	for len(content.Events) > 0 && content.Events[0].Record < b.FirstRecord {
		content.Before, content.Events = &content.Events[0], content.Events[1:]
	}
	if err != nil || len(content.Events) == 0 {
		return content, wrap("load batch", err)
	}
	// PostgreSQL spends more on planning a query than on running it, so these are few and plain.
	var eventIDs, turnIDs []string
	for _, e := range content.Events {
		eventIDs, turnIDs = append(eventIDs, e.ID), append(turnIDs, e.TurnID)
	}
	var related []struct{ Kind, ID string }
	err = errors.Join(
		// The || keeps SQLite from walking all the conversation's turns to find these few.
		l.db.NewRaw(`SELECT t.id, t.number, t.ended, t.corrected FROM turns AS t,
			(SELECT MIN(number) - 1 AS first, MAX(number) AS last FROM turns WHERE id IN (?1) AND conversation_id || '' = ?0) AS span
			WHERE t.conversation_id = ?0 AND t.number BETWEEN span.first AND span.last ORDER BY t.number`,
			b.ConversationID, bun.List(slices.Compact(turnIDs))).Scan(ctx, &content.Turns),
		l.db.NewRaw(`SELECT 'intent' AS kind, id FROM intents WHERE conversation_id = ?0 AND state = ?2 AND event_id IN (?1)
			UNION ALL SELECT 'written', card_id FROM citations WHERE conversation_id = ?0 AND event_id IN (?1)
			UNION ALL SELECT 'whispered', card_id FROM whispers WHERE conversation_id = ?0 AND delivered`,
			b.ConversationID, bun.List(eventIDs), domain.IntentOpen).Scan(ctx, &related),
	)
	ids := map[string][]string{}
	for _, row := range related {
		ids[row.Kind] = append(ids[row.Kind], row.ID)
	}
	for kind, query := range map[string]*bun.SelectQuery{
		"intent":    l.db.NewSelect().Model(&content.Intents).Order("id"),
		"written":   l.db.NewSelect().Model(&content.Written).Order("seq"),
		"whispered": l.db.NewSelect().Model(&content.Whispered).Order("seq"),
	} {
		if len(ids[kind]) > 0 {
			err = errors.Join(err, query.Where("id IN (?)", bun.List(ids[kind])).Scan(ctx))
		}
	}
	return content, wrap("load batch", err)
}

func batchEvents(db bun.IDB, b domain.Batch) *bun.SelectQuery {
	return db.NewSelect().Table("events").Where("conversation_id = ? AND record BETWEEN ? AND ?", b.ConversationID, b.FirstRecord, b.LastRecord)
}

// EndAttempt records an attempt and what it made of the intents left open, and moves the cursor
// if the attempt releases its batch. An attempt that another has overtaken changes nothing
// and gets domain.ErrCursorMoved.
func (l *Ledger) EndAttempt(ctx context.Context, b domain.Batch, a domain.Attempt, intents []domain.Intent) error {
	return l.write(ctx, "end attempt", func(ctx context.Context, tx bun.Tx) error {
		cursor := b.FirstRecord - 1
		if b.State, b.Reason = a.State, a.Reason; a.State.Releases() {
			cursor, b.SettledAt = b.LastRecord, l.now()
		}
		if err := moveCursor(ctx, tx, b, cursor); err != nil {
			return err
		}
		for _, intent := range intents {
			if err := exec(openIntent(tx, intent.ID).Set("state = ?, turns = ?", intent.State, intent.Turns).Exec(ctx)); err != nil {
				return err
			}
		}
		if err := exec(tx.NewInsert().Model(&b).On("CONFLICT (id) DO UPDATE").Exec(ctx)); err != nil {
			return err
		}
		return insertNew(ctx, tx, []domain.Attempt{a})
	})
}

// moveCursor compares and swaps the cursor, and so locks the conversation until the transaction ends.
func moveCursor(ctx context.Context, tx bun.Tx, b domain.Batch, to int) error {
	moved, err := changed(tx.NewUpdate().Table("conversations").Set("observed = ?", to).
		Where("id = ? AND observed = ?", b.ConversationID, b.FirstRecord-1).Exec(ctx))
	if err == nil && !moved {
		return domain.ErrCursorMoved
	}
	return err
}
