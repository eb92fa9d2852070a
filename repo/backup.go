package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/uptrace/bun/dialect"
)

// Backup writes a consistent copy of a SQLite ledger to path, while others go on using the ledger.
// Only its owner can read the copy, and it appears whole or not at all.
func (l *Ledger) Backup(ctx context.Context, path string) error {
	if l.db.Dialect().Name() == dialect.PG {
		return errors.New("this ledger is in PostgreSQL: back it up with pg_dump")
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".tacit-backup")
	if err != nil {
		return fmt.Errorf("back up to %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(draft.Name())
	draft.Close()
	if err = exec(l.db.ExecContext(ctx, "VACUUM INTO ?", draft.Name())); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	return wrap("back up to "+path, err)
}
