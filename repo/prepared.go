package repo

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"github.com/uptrace/bun/dialect"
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
