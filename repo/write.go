package repo

import (
	"context"
	"database/sql"
	"errors"

	"github.com/uptrace/bun"
)

// write runs change in a transaction and names op in its error. Every write goes through it or jot.
// On SQLite writers take turns; on PostgreSQL change must lock what it reads (see forUpdate).
func (l *Ledger) write(ctx context.Context, op string, change func(context.Context, bun.Tx) error) error {
	return wrap(op, l.inTurn(ctx, func() error {
		return l.db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
			return change(context.WithValue(ctx, abortOnFailure{}, tx.Tx), tx)
		})
	}))
}

// abortOnFailure ends a SQLite transaction at its first failed statement, as PostgreSQL does, so statements may
// be chained with errors.Join. On a full disk SQLite rolls back by itself, and would commit each later one alone.
type abortOnFailure struct{}

func (abortOnFailure) BeforeQuery(ctx context.Context, _ *bun.QueryEvent) context.Context { return ctx }

func (key abortOnFailure) AfterQuery(ctx context.Context, query *bun.QueryEvent) {
	if tx, inWrite := ctx.Value(key).(*sql.Tx); inWrite && query.Err != nil && !errors.Is(query.Err, sql.ErrNoRows) {
		_ = tx.Rollback() // fails if SQLite has done it already
	}
}

// inTurn runs do while no other goroutine writes to SQLite.
func (l *Ledger) inTurn(ctx context.Context, do func() error) error {
	if l.writer != nil {
		select {
		case l.writer <- struct{}{}:
			defer func() { <-l.writer }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return do()
}

// jot is write for one statement of bookkeeping that a crash of the database may undo, since
// a job may always run again. On PostgreSQL it is one round trip and does not wait for the disk.
func (l *Ledger) jot(ctx context.Context, op string, change func(context.Context, bun.IDB) error) error {
	if l.casual != nil {
		return wrap(op, change(ctx, l.casual))
	}
	return l.write(ctx, op, func(ctx context.Context, tx bun.Tx) error { return change(ctx, tx) })
}
