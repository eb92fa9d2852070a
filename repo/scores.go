package repo

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"time"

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
		t.input_tokens, t.output_tokens, t.ended, t.followed, t.corrected`))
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

// MarkByObserver records, by turn id, whether the observer holds that turns were corrected.
// Each batch shows it only some of a turn's messages, so a correction once seen stays.
func (l *Ledger) MarkByObserver(ctx context.Context, corrected map[string]bool) error {
	return l.write(ctx, "mark turns", func(ctx context.Context, tx bun.Tx) error {
		for _, id := range slices.Sorted(maps.Keys(corrected)) {
			mark := corrected[id]
			err := l.mark(ctx, tx, turnMark{TurnID: id, ByObserver: &mark},
				"by_observer = COALESCE(turn_mark.by_observer, FALSE) OR EXCLUDED.by_observer")
			if err != nil && !errors.Is(err, sql.ErrNoRows) {
				return err
			}
		}
		return nil
	})
}

// MarkByUser records whether the user holds that a turn was corrected. Nil takes their mark back.
func (l *Ledger) MarkByUser(ctx context.Context, turnID string, corrected *bool) error {
	return l.write(ctx, "mark turn "+turnID, func(ctx context.Context, tx bun.Tx) error {
		return errors.Join(l.markByUser(ctx, tx, turnID, corrected), noteTurn(ctx, tx, turnID))
	})
}

func (l *Ledger) markByUser(ctx context.Context, tx bun.Tx, turnID string, corrected *bool) error {
	return l.mark(ctx, tx, turnMark{TurnID: turnID, ByUser: corrected}, "by_user = EXCLUDED.by_user")
}

type turnMark struct {
	TurnID             string
	ByObserver, ByUser *bool
}

func (l *Ledger) mark(ctx context.Context, tx bun.Tx, mark turnMark, update string) error {
	var person string
	if err := tx.NewRaw("UPDATE turns SET examined = FALSE WHERE id = ? RETURNING person_id", mark.TurnID).Scan(ctx, &person); err != nil {
		return err
	}
	if err := exec(tx.NewInsert().Model(&mark).On("CONFLICT (turn_id) DO UPDATE").Set(update).Exec(ctx)); err != nil {
		return err
	}
	return l.makeDue(ctx, tx, domain.NewJob(domain.JobGrade, person, person, domain.QueueQuick))
}

type turnHour struct {
	PersonID string
	Hour     int64
	domain.Tally
}

// sumHours counts again each hour in which one of turns, oldest first, started.
func sumHours(ctx context.Context, tx bun.Tx, personID string, turns []domain.MarkedTurn) error {
	var hours []turnHour
	for _, turn := range turns {
		start := turn.StartedAt.Truncate(time.Hour)
		hour := turnHour{PersonID: personID, Hour: start.Unix() / 3600}
		if len(hours) > 0 && hours[len(hours)-1].Hour == hour.Hour {
			continue
		}
		scores, err := scanScores(ctx, countedTurns(tx).
			Where("t.person_id = ? AND t.started_at >= ? AND t.started_at < ?", personID, start, start.Add(time.Hour)))
		if err != nil {
			return err
		}
		hour.Tally = domain.Count(scores)
		hours = append(hours, hour)
	}
	if len(hours) == 0 {
		return nil
	}
	return exec(tx.NewInsert().Model(&hours).On("CONFLICT (person_id, hour) DO UPDATE").Exec(ctx))
}

// Trend compares a person's first and latest window of turns, and sums each week.
func (l *Ledger) Trend(ctx context.Context, personID string, window int) (domain.Trend, error) {
	end := func(order string) ([]domain.Score, error) {
		return scanScores(ctx, countedTurns(l.db).Where("t.person_id = ?", personID).OrderExpr(order).Limit(int64(window)))
	}
	var hours []turnHour
	first, firstErr := end(newestTurnLast)
	latest, latestErr := end(newestTurn)
	person, personErr := l.Person(ctx, personID)
	hoursErr := l.db.NewSelect().Model(&hours).ExcludeColumn("person_id").Where("person_id = ? AND turns > 0", personID).Order("hour").Scan(ctx)
	periods := make([]domain.Period, len(hours))
	for i, hour := range hours {
		periods[i] = domain.Period{Start: time.Unix(hour.Hour*3600, 0), Tally: hour.Tally}
	}
	if err := cmp.Or(firstErr, latestErr, personErr, hoursErr); err != nil {
		return domain.Trend{}, wrap("read trend", err)
	}
	return domain.NewTrend(first, latest, window, periods, zoneOf(person)), nil
}
