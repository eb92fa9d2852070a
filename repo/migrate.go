package repo

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect"
)

//go:embed migrations/*.sql
var migrations embed.FS

// ErrNewerLedger means that a later release has upgraded the ledger.
var ErrNewerLedger = errors.New("the ledger was written by a newer Tacit; upgrade this program")

// migrationLock is the key of PostgreSQL's advisory lock: "tacit" in ASCII.
const migrationLock = 0x7461636974

// migrate applies what is missing and records it, all in one transaction. bun's migrator
// records after it commits, so a crash between the two would leave a ledger that never opens.
func (l *Ledger) migrate(ctx context.Context, files fs.FS) error {
	// The usual case takes no write lock, and a newer ledger is refused untouched.
	if missing, err := missingMigrations(ctx, l.db, files); errors.Is(err, ErrNewerLedger) || err == nil && len(missing) == 0 {
		return err
	}
	return l.write(ctx, "migrate", func(ctx context.Context, tx bun.Tx) error {
		if tx.Dialect().Name() == dialect.PG {
			if err := exec(tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock(?)", migrationLock)); err != nil {
				return err
			}
		}
		if err := exec(tx.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")); err != nil {
			return err
		}
		missing, err := missingMigrations(ctx, tx, files)
		if err != nil {
			return err
		}
		for _, name := range missing {
			if err := applyMigration(ctx, tx, files, name); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		return nil
	})
}

func missingMigrations(ctx context.Context, db bun.IDB, files fs.FS) ([]string, error) {
	var applied, known []string
	if err := db.NewRaw("SELECT name FROM migrations").Scan(ctx, &applied); err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(files, "migrations")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		known = append(known, entry.Name())
	}
	if slices.ContainsFunc(applied, func(name string) bool { return !slices.Contains(known, name) }) {
		return nil, ErrNewerLedger
	}
	return slices.DeleteFunc(known, func(name string) bool { return slices.Contains(applied, name) }), nil
}

func applyMigration(ctx context.Context, tx bun.Tx, files fs.FS, name string) error {
	script, err := fs.ReadFile(files, path.Join("migrations", name))
	if err != nil {
		return err
	}
	if tx.Dialect().Name() == dialect.SQLite || !strings.HasSuffix(name, ".sqlite.sql") {
		if err := exec(tx.Tx.ExecContext(ctx, string(script))); err != nil {
			return err
		}
	}
	return exec(tx.ExecContext(ctx, "INSERT INTO migrations VALUES (?)", name))
}
