package repo

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	fast "github.com/goccy/go-json"
	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect"
	"github.com/uptrace/bun/extra/bunjson"

	"github.com/tacit-memory/tacit/domain"
)

// often runs a query that every hook, sweep or day of the stats repeats. Its arguments are $1, $2 and so on.
// SQLite takes longer to parse such a query than to run it, so it stays prepared.
// A connection pooler may not allow that on PostgreSQL.
func (l *Ledger) often(ctx context.Context, dest any, query string, args ...any) error {
	for i, arg := range args {
		if at, ok := arg.(time.Time); ok { // SQLite compares times as text, so they must be spelled as bun does
			args[i] = strings.Trim(string(l.db.Dialect().AppendTime(nil, at)), "'")
		}
	}
	rows, err := l.queryPrepared(ctx, query, args)
	if err != nil {
		return err
	}
	return l.db.ScanRows(ctx, rows, dest)
}

// oftenWhere is often for whole rows of a model's table.
func oftenWhere[Row any](ctx context.Context, l *Ledger, where string, args ...any) (rows []Row, err error) {
	err = l.often(ctx, &rows, l.db.NewSelect().Model(&rows).Where(where).String(), args...)
	return rows, err
}

func (l *Ledger) queryPrepared(ctx context.Context, query string, args []any) (*sql.Rows, error) {
	if l.db.Dialect().Name() == dialect.PG {
		return l.db.DB.QueryContext(ctx, query, args...)
	}
	statement, ok := l.prepared.Load(query)
	if !ok {
		fresh, err := l.db.DB.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		if statement, ok = l.prepared.LoadOrStore(query, fresh); ok {
			fresh.Close()
		}
	}
	return statement.(*sql.Stmt).QueryContext(ctx, args...)
}

// ahead yields pages while it fetches the next, so that a slow reader and a slow source work at once.
func ahead[Page any](pages iter.Seq2[Page, error]) iter.Seq2[Page, error] {
	type fetched struct {
		page Page
		err  error
	}
	return func(yield func(Page, error) bool) {
		next, done := make(chan fetched, 1), make(chan struct{})
		var fetching sync.WaitGroup
		defer fetching.Wait()
		defer close(done)
		fetching.Go(func() {
			defer close(next)
			for page, err := range pages {
				select {
				case next <- fetched{page, err}:
				case <-done:
					return
				}
			}
		})
		for f := range next {
			if !yield(f.page, f.err) {
				return
			}
		}
	}
}

// quickJSON reads JSON columns several times as fast as the standard library, which still writes them.
type quickJSON struct{ bunjson.StdProvider }

func (quickJSON) Unmarshal(data []byte, into any) error { return fast.Unmarshal(data, into) }

func init() { bunjson.SetProvider(quickJSON{}) }

// forUpdate locks the selected rows until the transaction ends. SQLite has locked the whole file already.
func forUpdate(q *bun.SelectQuery) *bun.SelectQuery {
	if q.Dialect().Name() == dialect.PG {
		return q.For("UPDATE")
	}
	return q
}

// wrap names op in err, and turns a missing row into domain.ErrNotFound.
func wrap(op string, err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		err = domain.ErrNotFound
	}
	if err != nil {
		return fmt.Errorf("%s: %w", op, err)
	}
	return nil
}

// exec drops a statement's result.
func exec(_ sql.Result, err error) error { return err }

// changed reports whether a statement touched any row.
func changed(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	n, err := result.RowsAffected()
	return n > 0, err
}

// insertNew inserts those of rows whose keys are free.
func insertNew[Row any](ctx context.Context, tx bun.Tx, rows []Row) error {
	for page := range slices.Chunk(rows, pageRows) {
		if err := exec(tx.NewInsert().Model(&page).On("CONFLICT DO NOTHING").Exec(ctx)); err != nil {
			return err
		}
	}
	return nil
}

// execAll runs statements that take the same argument, as ?0.
func execAll(ctx context.Context, tx bun.Tx, arg any, statements ...string) error {
	for _, statement := range statements {
		if err := exec(tx.NewRaw(statement, arg).Exec(ctx)); err != nil {
			return err
		}
	}
	return nil
}
