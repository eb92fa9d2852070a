package repo

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// QueueWhisper keeps a whisper for its conversation's next prompt. Its id is the write's key.
func (l *Ledger) QueueWhisper(ctx context.Context, w domain.Whisper) error {
	w.Lane, w.Delivered, w.At = domain.LaneQueued, false, l.now()
	return l.write(ctx, "queue whisper", func(ctx context.Context, tx bun.Tx) error {
		return insertNew(ctx, tx, []domain.Whisper{w})
	})
}

// Knowledge is what a conversation has been told, and what is waiting for it.
type Knowledge struct {
	// Cards came from the conversation, or were whispered to it since its last compaction.
	Cards map[string]bool
	// Queued says that a whisper waits for its next prompt.
	Queued bool
}

// Knowledge returns what c knows. It is one statement because every prompt asks.
func (l *Ledger) Knowledge(ctx context.Context, c domain.Conversation) (Knowledge, error) {
	var rows []struct {
		CardID    string
		Delivered bool
	}
	err := l.often(ctx, &rows, `SELECT card_id, delivered FROM whispers WHERE conversation_id = $1 AND (at >= $2 OR NOT delivered)
		UNION ALL SELECT card_id, TRUE FROM citations WHERE conversation_id = $1`, c.ID, c.CompactedAt)
	known := Knowledge{Cards: make(map[string]bool, len(rows))}
	for _, row := range rows {
		known.Cards[row.CardID] = known.Cards[row.CardID] || row.Delivered
		known.Queued = known.Queued || !row.Delivered
	}
	return known, wrap("load whispers", err)
}

// QueuedWhispers returns those that wait for a conversation, newest first.
func (l *Ledger) QueuedWhispers(ctx context.Context, conversationID string) (queued []domain.Whisper, err error) {
	err = l.db.NewSelect().Model(&queued).Where("conversation_id = ? AND NOT delivered", conversationID).Order("at DESC").Scan(ctx)
	return queued, wrap("load queued whispers", err)
}

// RecordWhispers notes what a hook printed or still owes, and takes the whispers named in spent out of the queue.
func (l *Ledger) RecordWhispers(ctx context.Context, whispers []domain.Whisper, spent []string) error {
	if len(whispers)+len(spent) == 0 {
		return nil
	}
	return l.write(ctx, "record whispers", func(ctx context.Context, tx bun.Tx) error {
		if len(spent) > 0 {
			if err := exec(tx.NewDelete().Table("whispers").Where("id IN (?) AND NOT delivered", bun.List(spent)).Exec(ctx)); err != nil {
				return err
			}
		}
		return insertNew(ctx, tx, whispers)
	})
}
