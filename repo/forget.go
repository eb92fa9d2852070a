package repo

import (
	"context"
	"errors"
	"time"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect"

	"github.com/tacit-memory/tacit/domain"
)

// ForgetCard erases a card with its versions, the events and digest text that they quoted, and copies of their words.
func (l *Ledger) ForgetCard(ctx context.Context, id string) (domain.Forgetting, error) {
	return l.forget(ctx, "forget "+id, func(ctx context.Context, tx bun.Tx) (domain.Forgetting, error) {
		return forgetCard(ctx, tx, id)
	})
}

// ForgetConversation erases a conversation with its digests, reports and whispers, and what cards quote of it.
func (l *Ledger) ForgetConversation(ctx context.Context, id string) (domain.Forgetting, error) {
	return l.forget(ctx, "forget "+id, func(ctx context.Context, tx bun.Tx) (domain.Forgetting, error) {
		var forks []string
		err := tx.NewRaw("SELECT other_id FROM forks WHERE conversation_id = ? AND other_id IN (SELECT id FROM conversations)", id).Scan(ctx, &forks)
		if err != nil {
			return domain.Forgetting{}, err
		}
		result, err := l.forgetConversations(ctx, tx, id)
		result.StillHeldBy = forks
		return result, err
	})
}

// ForgetProject erases a project's cards, conversations and directives. Only its name and folders stay.
func (l *Ledger) ForgetProject(ctx context.Context, id string) (domain.Forgetting, error) {
	return l.forget(ctx, "forget "+id, func(ctx context.Context, tx bun.Tx) (domain.Forgetting, error) {
		return l.forgetProject(ctx, tx, id)
	})
}

func (l *Ledger) forget(ctx context.Context, op string, erase func(context.Context, bun.Tx) (domain.Forgetting, error)) (result domain.Forgetting, err error) {
	err = l.write(ctx, op, func(ctx context.Context, tx bun.Tx) error {
		if err := lockCards(ctx, tx); err != nil {
			return err
		}
		result, err = erase(ctx, tx)
		return err
	})
	if err != nil {
		return result, err
	}
	return result, l.Shred(ctx)
}

// Shred rewrites SQLite's files, so that no byte of what was deleted is left in them.
// PostgreSQL reuses such space in its own time.
func (l *Ledger) Shred(ctx context.Context) error {
	if l.db.Dialect().Name() != dialect.SQLite {
		return nil
	}
	// secure_delete clears a deleted row, but not the copies left behind when it moved between pages.
	if err := exec(l.db.ExecContext(ctx, "VACUUM")); err != nil {
		return wrap("erased, but rewriting the ledger's file failed", err)
	}
	for range 50 {
		var busy, frames, moved int
		err := l.db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &moved)
		if err != nil || busy == 0 {
			return wrap("erased, but emptying the ledger's log failed", err)
		}
		time.Sleep(100 * time.Millisecond) // another process is checkpointing, which the busy timeout does not wait for
	}
	return errors.New("erased, but another program keeps the ledger's log from being emptied; close it and run `tacit stop`")
}
