package repo

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// These read a turn as t and its marks as m.
const (
	joinMarks      = "LEFT JOIN turn_marks AS m ON m.turn_id = t.id"
	isCorrected    = "COALESCE(m.by_user, m.by_observer, t.corrected)"
	isFinished     = "(t.ended <> '' OR t.followed)"
	newestTurnLast = "t.started_at, t.number"
	newestTurn     = "t.started_at DESC, t.number DESC"
)

// turnRow is a turn beside its marks.
type turnRow struct {
	domain.Turn
	ByObserver, ByUser *bool
}

func (r turnRow) marked() domain.MarkedTurn {
	return domain.MarkedTurn{Turn: r.Turn, Marks: domain.Marks{Detector: r.Corrected, Observer: r.ByObserver, User: r.ByUser}}
}

func selectTurns(db bun.IDB) *bun.SelectQuery {
	return db.NewSelect().TableExpr("turns AS t").Join(joinMarks)
}

// countedTurns selects those that trials, proofs and the trend count.
func countedTurns(db bun.IDB) *bun.SelectQuery {
	return selectTurns(db).Where("NOT t.headless AND " + isFinished)
}

func scanTurns(ctx context.Context, q *bun.SelectQuery) ([]domain.MarkedTurn, error) {
	return scanMarked(ctx, q.ColumnExpr("t.*"))
}

func scanMarked(ctx context.Context, q *bun.SelectQuery) ([]domain.MarkedTurn, error) {
	var rows []turnRow
	err := q.ColumnExpr("m.by_observer, m.by_user").Scan(ctx, &rows)
	turns := make([]domain.MarkedTurn, len(rows))
	for i, row := range rows {
		turns[i] = row.marked()
	}
	return turns, err
}

// scanCounts is scanTurns without the text.
func scanCounts(ctx context.Context, q *bun.SelectQuery) ([]domain.MarkedTurn, error) {
	return scanMarked(ctx, q.ColumnExpr(`t.id, t.started_at, t.tool_errors, t.tool_rejections, t.retries, t.compactions,
		t.input_tokens, t.output_tokens, t.ended, t.followed, t.corrected, t.detector`))
}

func scanScores(ctx context.Context, q *bun.SelectQuery) ([]domain.Score, error) {
	turns, err := scanCounts(ctx, q)
	scores := make([]domain.Score, len(turns))
	for i, t := range turns {
		scores[i] = t.Score()
	}
	return scores, err
}

func oneTurn(turns []domain.MarkedTurn, err error) (domain.MarkedTurn, error) {
	if err != nil {
		return domain.MarkedTurn{}, err
	}
	if len(turns) == 0 {
		return domain.MarkedTurn{}, domain.ErrNotFound
	}
	return turns[0], nil
}

// MarkedTurn returns one turn.
func (l *Ledger) MarkedTurn(ctx context.Context, id string) (domain.MarkedTurn, error) {
	turn, err := oneTurn(scanTurns(ctx, selectTurns(l.db).Where("t.id = ?", id)))
	return turn, wrap("turn "+id, err)
}

// MarkedTurns returns a conversation's turns numbered from first to last, in order.
func (l *Ledger) MarkedTurns(ctx context.Context, conversationID string, first, last int) ([]domain.MarkedTurn, error) {
	turns, err := scanTurns(ctx, selectTurns(l.db).
		Where("t.conversation_id = ? AND t.number BETWEEN ? AND ?", conversationID, first, last).OrderExpr("t.number"))
	return turns, wrap("list turns", err)
}

// LatestTurns returns a person's latest finished turns that still have their text, newest first,
// from one project or, if the scope names none, from all.
func (l *Ledger) LatestTurns(ctx context.Context, scope domain.Scope, limit int) ([]domain.MarkedTurn, error) {
	turns, err := scanTurns(ctx, latestIn(l.db, scope).Where("NOT t.erased AND "+isFinished).Limit(int64(limit)))
	return turns, wrap("list turns", err)
}

func latestIn(db bun.IDB, scope domain.Scope) *bun.SelectQuery {
	q := selectTurns(db).Where("t.person_id = ?", scope.PersonID).OrderExpr(newestTurn)
	if scope.ProjectID != "" {
		// Adding nothing keeps the planner on the index by time, so that it never sorts a large project.
		q.Where("t.conversation_id || '' IN (SELECT id FROM conversations WHERE project_id = ?)", scope.ProjectID)
	}
	return q
}
