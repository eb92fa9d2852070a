package repo

import (
	"context"
	"time"

	"github.com/uptrace/bun"
)

const uncited = "NOT EXISTS (SELECT 1 FROM citations AS c WHERE c.conversation_id = events.conversation_id AND c.event_id = events.id)"

// PruneEvents deletes the events that no card cites, of batches that settled before a time.
func (l *Ledger) PruneEvents(ctx context.Context, before time.Time) error {
	var spans []struct {
		ConversationID          string
		FirstRecord, LastRecord int
	}
	err := l.db.NewRaw(`SELECT conversation_id, first_record, last_record FROM batches AS b
		WHERE settled_at > ? AND settled_at < ? AND EXISTS (SELECT 1 FROM events
			WHERE conversation_id = b.conversation_id AND record BETWEEN b.first_record AND b.last_record AND `+uncited+`)`,
		time.Time{}, before).Scan(ctx, &spans)
	if err != nil {
		return wrap("find old events", err)
	}
	for _, span := range spans { // a transaction each, so that no other writer waits long
		err := l.write(ctx, "prune events", func(ctx context.Context, tx bun.Tx) error {
			return exec(tx.NewRaw("DELETE FROM events WHERE conversation_id = ? AND record BETWEEN ? AND ? AND "+uncited,
				span.ConversationID, span.FirstRecord, span.LastRecord).Exec(ctx))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// PruneDigests erases the text of all but each conversation's newest turns, sparing those that work still needs.
func (l *Ledger) PruneDigests(ctx context.Context, keep int) error {
	for {
		var ids []string
		err := l.db.NewRaw(`SELECT t.id FROM conversations AS c
			JOIN turns AS t ON t.conversation_id = c.id AND t.number <= c.turns - ?0 AND NOT t.erased
			WHERE c.turns > ?0 AND t.examined
				AND NOT EXISTS (SELECT 1 FROM jobs WHERE kind = 'analyze_turn' AND subject = t.id)
			LIMIT ?1`, keep, pageRows).Scan(ctx, &ids)
		if err != nil || len(ids) == 0 {
			return wrap("find old digests", err)
		}
		err = l.write(ctx, "prune digests", func(ctx context.Context, tx bun.Tx) error {
			return exec(tx.NewRaw(blankTurns, bun.List(ids)).Exec(ctx))
		})
		if err != nil {
			return err
		}
	}
}

// blankTurns takes the words out of the turns whose ids fill its placeholder, and keeps their counts.
const blankTurns = `UPDATE turns SET erased = TRUE, prompt = '', final_answer = '', reply = '', correction = '',
	calls = NULL, mid_turn_messages = NULL, rejection_feedback = NULL WHERE id IN (?)`

// PruneWhispers deletes the record of whispers made or queued before a time.
func (l *Ledger) PruneWhispers(ctx context.Context, before time.Time) error {
	return l.write(ctx, "prune whispers", func(ctx context.Context, tx bun.Tx) error {
		return exec(tx.NewDelete().Table("whispers").Where("at < ?", before).Exec(ctx))
	})
}
