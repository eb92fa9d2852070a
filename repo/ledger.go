// Package repo is the ledger: all of Tacit's SQL, valid on both SQLite and PostgreSQL.
// An exported method is one short transaction; the unexported functions that it calls take the bun.Tx.
package repo

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect/pgdialect"
	"github.com/uptrace/bun/dialect/sqlitedialect"
	"github.com/uptrace/bun/driver/pgdriver"
	_ "modernc.org/sqlite" // the driver without cgo
)

const (
	// sqliteConns is more than the workers can take, so that a hook never waits for one.
	sqliteConns = 16
	// sqliteConnIdle lets go of the page caches that a burst of work has filled.
	sqliteConnIdle = 5 * time.Second
	postgresConns  = 8
	casualConns    = 4
)

// Ledger is the one source of truth. It is safe for concurrent use, also by several processes.
type Ledger struct {
	db *bun.DB
	// writer lines up this process's SQLite transactions, which would otherwise poll for the file's lock.
	writer chan struct{}
	// casual is PostgreSQL without a wait for the disk at each commit; see jot.
	casual *bun.DB
	// prepared holds the *sql.Stmt of each query that often has run.
	prepared sync.Map
	// Now is the ledger's clock. Tests replace it.
	Now func() time.Time
}

// OpenSQLite opens the ledger in the file at path, creating or upgrading it as needed.
func OpenSQLite(ctx context.Context, path string) (*Ledger, error) {
	// SQLite gives its side files the mode of the database, and two processes that switch a new file to WAL at once fail.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		file.Close()
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("open ledger: %w", err)
	}
	defer lock.Close()

	options := url.Values{"_txlock": {"immediate"}, "_pragma": {
		"busy_timeout(30000)", "journal_mode(wal)", "synchronous(normal)", "secure_delete(on)", "journal_size_limit(8388608)", "cache_size(-512)",
	}}
	location := url.URL{Scheme: "file", Opaque: (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), RawQuery: options.Encode()}
	pool, err := sql.Open("sqlite", location.String())
	if err != nil {
		return nil, fmt.Errorf("open ledger: %w", err)
	}
	pool.SetConnMaxIdleTime(sqliteConnIdle)
	db := bun.NewDB(pool, sqlitedialect.New()).WithQueryHook(abortOnFailure{})
	return open(ctx, &Ledger{db: db, writer: make(chan struct{}, 1)}, sqliteConns)
}

// OpenPostgres opens the ledger in the database at a postgres:// address, creating or upgrading it as needed.
func OpenPostgres(ctx context.Context, address string) (*Ledger, error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("open ledger: the database URL is malformed") // the cause would show its password
	}
	query := parsed.Query()
	with := func(setting, value string) (*bun.DB, error) {
		query.Set(setting, value)
		parsed.RawQuery = query.Encode()
		connector, err := pgdriver.NewDriver().OpenConnector(parsed.String())
		if err != nil {
			return nil, fmt.Errorf("open ledger: %w", err)
		}
		return bun.NewDB(sql.OpenDB(connector), pgdialect.New()), nil
	}
	l := &Ledger{}
	if l.db, err = with("timezone", "UTC"); err != nil {
		return nil, err
	}
	if l.casual, err = with("synchronous_commit", "off"); err != nil {
		return nil, err
	}
	l.casual.SetMaxOpenConns(casualConns)
	l.casual.SetMaxIdleConns(casualConns)
	return open(ctx, l, postgresConns)
}

func open(ctx context.Context, l *Ledger, conns int) (*Ledger, error) {
	l.Now = time.Now
	l.db.SetMaxOpenConns(conns)
	l.db.SetMaxIdleConns(conns)
	if err := l.migrate(ctx, migrations); err != nil {
		return nil, errors.Join(fmt.Errorf("open ledger: %w", err), l.Close())
	}
	return l, nil
}

// Close releases the ledger's connections.
func (l *Ledger) Close() error {
	if l.casual != nil {
		return errors.Join(l.casual.Close(), l.db.Close())
	}
	return l.db.Close()
}

// Ping reports whether the database answers.
func (l *Ledger) Ping(ctx context.Context) error { return l.db.PingContext(ctx) }

// now is the clock at the precision that both databases keep.
func (l *Ledger) now() time.Time { return l.Now().UTC().Truncate(time.Microsecond) }
