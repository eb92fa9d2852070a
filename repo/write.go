package repo

import (
	"context"

	"github.com/uptrace/bun"
)

// write runs change in a transaction and names op in its error. Every write goes through it or jot.
// On SQLite writers take turns; on PostgreSQL change must lock what it reads (see forUpdate).
func (l *Ledger) write(ctx context.Context, op string, change func(context.Context, bun.Tx) error) error {
	return wrap(op, l.inTurn(ctx, func() error { return l.db.RunInTx(ctx, nil, change) }))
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
