package repo

import (
	"context"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

type reportRow struct {
	bun.BaseModel `bun:"table:reports,alias:report"`
	domain.Report
	PersonID string
	// Distilled says that the turn has counted toward a distillation.
	Distilled bool
}

type problemRow struct {
	bun.BaseModel                `bun:"table:problems"`
	TurnID, Kind, PersonID, What string
	At                           time.Time
}

// SaveReport ends an analysis with its report, which replaces any from an earlier trigger.
// Each distillEvery new reports make a distillation due; those of a bootstrap wait for its own.
func (l *Ledger) SaveReport(ctx context.Context, a domain.Analysis, report domain.Report, distillEvery int) error {
	return l.write(ctx, "save report", func(ctx context.Context, tx bun.Tx) error {
		if err := lockPerson(ctx, tx, a.PersonID); err != nil {
			return err
		}
		// The turn may have been forgotten while the model read it.
		kept, err := tx.NewSelect().Table("turns").Where("id = ? AND NOT erased", a.TurnID).Exists(ctx)
		if err != nil {
			return err
		}
		if !kept {
			_, err := setAnalysis(ctx, tx, a, domain.AnalysisFailed)
			return err
		}
		if first, err := setAnalysis(ctx, tx, a, domain.AnalysisDone); err != nil || !first {
			return err
		}
		row := reportRow{Report: report, PersonID: a.PersonID, Distilled: a.Trigger == domain.TriggerBootstrap}
		if err := putReport(ctx, tx, row); err != nil {
			return err
		}
		fresh, err := undistilled(ctx, tx, a.PersonID)
		if err != nil || len(fresh) < distillEvery {
			return err
		}
		return l.makeDue(ctx, tx, domain.NewJob(domain.JobDistill, a.PersonID, a.PersonID, domain.QueueLive))
	})
}

func putReport(ctx context.Context, tx bun.Tx, row reportRow) error {
	q := tx.NewInsert().Model(&row).On("CONFLICT (turn_id) DO UPDATE").Where("report.at <= EXCLUDED.at")
	for _, column := range []string{"trigger", "run_id", "at", "problems", "improved_prompt", "explanation"} {
		q.Set("?0 = EXCLUDED.?0", bun.Ident(column))
	}
	if newest, err := changed(q.Exec(ctx)); err != nil || !newest {
		return err
	}
	if err := exec(tx.NewDelete().Table("problems").Where("turn_id = ?", row.TurnID).Exec(ctx)); err != nil {
		return err
	}
	var problems []problemRow
	for _, p := range row.Problems {
		problems = append(problems, problemRow{TurnID: row.TurnID, Kind: p.Kind, PersonID: row.PersonID, What: p.What, At: row.At})
	}
	return insertNew(ctx, tx, problems)
}

// Undistilled returns the turns, oldest first, whose reports have not yet counted toward a distillation.
func (l *Ledger) Undistilled(ctx context.Context, personID string) ([]string, error) {
	ids, err := undistilled(ctx, l.db, personID)
	return ids, wrap("list new reports", err)
}

// reportsOf reads a person's reports as r, each with its turn as t.
func reportsOf(db bun.IDB, personID string) *bun.SelectQuery {
	return db.NewSelect().TableExpr("reports AS r").Join("JOIN turns AS t ON t.id = r.turn_id").Where("r.person_id = ?", personID)
}

func undistilled(ctx context.Context, db bun.IDB, personID string) (ids []string, err error) {
	err = reportsOf(db, personID).Column("r.turn_id").Where("NOT r.distilled").OrderExpr("r.at, "+newestTurnLast+", t.id").Scan(ctx, &ids)
	return ids, err
}

// Reports returns the reports that the given turns have, by turn id.
func (l *Ledger) Reports(ctx context.Context, turnIDs ...string) (map[string]domain.Report, error) {
	reports := map[string]domain.Report{}
	for page := range slices.Chunk(turnIDs, pageRows) {
		var rows []reportRow
		if err := l.db.NewSelect().Model(&rows).Where("turn_id IN (?)", bun.List(page)).Scan(ctx); err != nil {
			return nil, wrap("read reports", err)
		}
		for _, row := range rows {
			reports[row.TurnID] = row.Report
		}
	}
	return reports, nil
}

// ReportedTurns returns a person's turns that were last reported on, newest first:
// those that were corrected, or those that were not, less the turns named in except.
func (l *Ledger) ReportedTurns(ctx context.Context, personID string, corrected bool, except []string, limit int) ([]domain.MarkedTurn, error) {
	q := reportsOf(l.db, personID).Join(joinMarks).Where(isCorrected+" = ?", corrected)
	if len(except) > 0 {
		q.Where("t.id NOT IN (?)", bun.List(except))
	}
	turns, err := scanTurns(ctx, q.OrderExpr("r.at DESC, "+newestTurn).Limit(int64(limit)))
	return turns, wrap("list reported turns", err)
}

// TypedText returns the latest messages that a person typed, as far as the ledger still has them.
func (l *Ledger) TypedText(ctx context.Context, personID string, conversationIDs []string) (texts []string, err error) {
	const conversations, messages = 20, 1000
	latest := l.db.NewSelect().Table("conversations").Column("id").Where("person_id = ?", personID).Order("updated_at DESC").Limit(conversations)
	var ids []string
	if err := latest.Scan(ctx, &ids); err != nil || len(ids) == 0 {
		return nil, wrap("read typed text", err)
	}
	err = l.db.NewSelect().Table("events").Column("text").
		Where("conversation_id IN (?) AND role = ?", bun.List(append(ids, conversationIDs...)), domain.RoleUser).
		Order("at DESC").Limit(messages).Scan(ctx, &texts)
	return texts, wrap("read typed text", err)
}
