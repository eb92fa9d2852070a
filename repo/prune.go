package repo

import (
	"context"
	"errors"
	"time"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect"

	"github.com/tacit-memory/tacit/domain"
)

const uncited = "NOT EXISTS (SELECT 1 FROM citations AS c WHERE c.conversation_id = events.conversation_id AND c.event_id = events.id)"

const hasUncited = `EXISTS (SELECT 1 FROM events
	WHERE conversation_id = batches.conversation_id AND record BETWEEN batches.first_record AND batches.last_record AND ` + uncited + ")"

// PruneEvents deletes the events that no card cites, of batches that settled before a time.
func (l *Ledger) PruneEvents(ctx context.Context, before time.Time) error {
	var spans []struct {
		ConversationID          string
		FirstRecord, LastRecord int
	}
	err := l.db.NewRaw("SELECT conversation_id, first_record, last_record FROM batches WHERE settled_at > ? AND settled_at < ? AND "+hasUncited,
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

// PruneDigests erases the text of all but each conversation's newest turns, sparing those that work or the team still needs.
func (l *Ledger) PruneDigests(ctx context.Context, keep int) error {
	for {
		var ids []string
		err := l.db.NewRaw(`SELECT t.id FROM conversations AS c
			JOIN turns AS t ON t.conversation_id = c.id AND t.number <= c.turns - ?0 AND NOT t.erased
			WHERE c.turns > ?0 AND t.examined
				AND NOT EXISTS (SELECT 1 FROM jobs WHERE kind = 'analyze_turn' AND subject = t.id)
				AND NOT EXISTS (SELECT 1 FROM outbox WHERE project_id = c.project_id AND kind = ?2 AND subject = c.id)
			LIMIT ?1`, keep, pageRows, noteTalk).Scan(ctx, &ids)
		if err != nil || len(ids) == 0 {
			return wrap("find old digests", err)
		}
		err = l.write(ctx, "prune digests", func(ctx context.Context, tx bun.Tx) error {
			if tx.Dialect().Name() == dialect.PG {
				return execAll(ctx, tx, bun.List(ids), blankTurns)
			}
			// SQLite never fills the room that a row gives up, so the row moves to the table's end and its page comes free.
			return execAll(ctx, tx, bun.List(ids), blankTurns, "REPLACE INTO turns SELECT * FROM turns WHERE id IN (?)")
		})
		if err != nil {
			return err
		}
	}
}

// blankTurns takes the words out of the turns whose ids fill its placeholder, and keeps their counts.
const blankTurns = `UPDATE turns SET erased = TRUE, prompt = '', final_answer = '', reply = '', correction = '',
	calls = NULL, mid_turn_messages = NULL, rejection_feedback = NULL WHERE id IN (?)`

// PruneRecords deletes the record of whispers and of the observer's work before a time, as far as it is rolled up.
// A batch stays while it has events to prune, and the runs of steering stay for the receipts.
func (l *Ledger) PruneRecords(ctx context.Context, before time.Time) error {
	rolled, err := l.rolledUntil(ctx)
	if rolled.Before(before) {
		before = rolled
	}
	return errors.Join(wrap("prune records", err), l.write(ctx, "prune records", func(ctx context.Context, tx bun.Tx) error {
		return errors.Join(
			execAll(ctx, tx, before,
				"DELETE FROM whispers WHERE at < ?0",
				"DELETE FROM proposals WHERE created_at < ?0",
				"DELETE FROM attempts WHERE started_at < ?0",
				"DELETE FROM runs WHERE started_at < ?0 AND purpose = '"+string(domain.ForObserving)+"'"),
			exec(tx.NewRaw("DELETE FROM batches WHERE settled_at > ? AND settled_at < ? AND NOT "+hasUncited, time.Time{}, before).Exec(ctx)),
		)
	}))
}

// worthShrinking is more than pruning frees in daily use, where new rows soon fill the room again.
const worthShrinking = 32 << 20

// Shrink rewrites a SQLite ledger that is mostly empty, as it is once the events of old history are pruned.
// Left alone, the file would keep its greatest size for good.
func (l *Ledger) Shrink(ctx context.Context) error {
	if l.db.Dialect().Name() == dialect.PG {
		return nil
	}
	return wrap("shrink ledger", l.inTurn(ctx, func() error {
		var empty bool
		err := l.db.NewRaw(`SELECT freelist_count * page_size > ? AND freelist_count > page_count / 2
			FROM pragma_freelist_count, pragma_page_size, pragma_page_count`, worthShrinking).Scan(ctx, &empty)
		if err != nil || !empty {
			return err
		}
		return exec(l.db.ExecContext(ctx, "VACUUM; PRAGMA wal_checkpoint(PASSIVE)"))
	}))
}
