package repo

import (
	"context"
	"strings"

	"github.com/uptrace/bun"
)

// CountStatements returns the number, from now on, of the statements that hold part.
func (l *Ledger) CountStatements(part string) *int {
	c := &statementCount{part: part}
	l.db = l.db.WithQueryHook(c)
	return &c.n
}

type statementCount struct {
	part string
	n    int
}

func (*statementCount) BeforeQuery(ctx context.Context, _ *bun.QueryEvent) context.Context {
	return ctx
}

func (c *statementCount) AfterQuery(_ context.Context, query *bun.QueryEvent) {
	if strings.Contains(query.Query, c.part) {
		c.n++
	}
}
