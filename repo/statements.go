package repo

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/dialect"

	"github.com/tacit-memory/tacit/domain"
)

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
