package repo

import (
	"context"
	"errors"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

type rewriteRow struct {
	bun.BaseModel `bun:"table:rewrites"`
	domain.Rewrite
	PersonID, TurnID string
	// Styled says that its reason has counted toward style rules.
	Styled bool
	// PooledIn is the shared project of a rewrite that a team's pool makes, and Failure why it could not.
	PooledIn string
	Failure  domain.Reason
}

// SaveRewrite keeps a new rewrite made in a project.
func (l *Ledger) SaveRewrite(ctx context.Context, scope domain.Scope, r domain.Rewrite) error {
	return l.write(ctx, "save rewrite", func(ctx context.Context, tx bun.Tx) error {
		_, err := addRewrite(ctx, tx, scope, rewriteRow{Rewrite: r})
		return err
	})
}

// addRewrite reports false if the ledger has the rewrite already.
func addRewrite(ctx context.Context, tx bun.Tx, scope domain.Scope, row rewriteRow) (fresh bool, err error) {
	row.PersonID = scope.PersonID
	if row.TurnID, err = latestTurnID(ctx, tx, scope); err != nil {
		return false, err
	}
	return changed(tx.NewInsert().Model(&row).On("CONFLICT DO NOTHING").Exec(ctx))
}

func latestTurnID(ctx context.Context, tx bun.Tx, scope domain.Scope) (string, error) {
	turns, err := scanCounts(ctx, latestIn(tx, scope).Limit(1))
	if len(turns) == 0 {
		return "", err
	}
	return turns[0].ID, err
}

// Rewrites returns a person's latest rewrites, newest first.
func (l *Ledger) Rewrites(ctx context.Context, personID string, limit int) ([]domain.Rewrite, error) {
	var rows []rewriteRow
	err := l.db.NewSelect().Model(&rows).Where("person_id = ?", personID).Order("at DESC").Limit(int64(limit)).Scan(ctx)
	rewrites := make([]domain.Rewrite, len(rows))
	for i, row := range rows {
		rewrites[i] = row.Rewrite
	}
	return rewrites, wrap("list rewrites", err)
}

// ApplyRewrite records that the user took a rewrite. The project's next turn will verify it.
func (l *Ledger) ApplyRewrite(ctx context.Context, scope domain.Scope, id string) (domain.Rewrite, error) {
	return l.changeRewrite(ctx, scope.PersonID, id, func(ctx context.Context, tx bun.Tx, row *rewriteRow) (err error) {
		if row.Complete {
			return domain.Refuse("the draft was already complete, so there is nothing to apply")
		}
		if row.AppliedAt.IsZero() {
			row.AppliedAt = l.now()
			row.TurnID, err = latestTurnID(ctx, tx, scope)
		}
		return err
	})
}

// VoteRewrite records the user's opinion, in place of any earlier one. Each styleEvery new reasons make a distillation due.
func (l *Ledger) VoteRewrite(ctx context.Context, personID, id string, vote domain.Vote, reason string, styleEvery int) (domain.Rewrite, error) {
	return l.changeRewrite(ctx, personID, id, func(ctx context.Context, tx bun.Tx, row *rewriteRow) error {
		row.Vote, row.Reason = vote, reason
		others, err := unstyled(tx, personID).Where("id <> ?", id).Count(ctx)
		if err != nil || reason == "" || row.Styled || int(others)+1 < styleEvery {
			return err
		}
		return l.makeDue(ctx, tx, domain.NewJob(domain.JobDistill, personID, personID, domain.QueueLive))
	})
}

func (l *Ledger) changeRewrite(ctx context.Context, personID, id string, change func(context.Context, bun.Tx, *rewriteRow) error) (domain.Rewrite, error) {
	var row rewriteRow
	err := l.write(ctx, "rewrite "+id, func(ctx context.Context, tx bun.Tx) error {
		if err := lockPerson(ctx, tx, personID); err != nil {
			return err
		}
		if err := tx.NewSelect().Model(&row).Where("id = ? AND person_id = ?", id, personID).Scan(ctx); err != nil {
			return err
		}
		if err := change(ctx, tx, &row); err != nil {
			return err
		}
		return errors.Join(exec(tx.NewUpdate().Model(&row).Where("id = ?", id).Exec(ctx)), leaveNote(ctx, tx, noteFeedback, id, row.PooledIn))
	})
	return row.Rewrite, err
}

// verifyRewrites sets each applied rewrite against the turn that followed it in its project, once that has finished.
// It looks only in the projects of the changed turns: in one that was left, the search would walk every turn since.
func verifyRewrites(ctx context.Context, tx bun.Tx, personID string, changedTurns []string) error {
	const projectOfTurn = "SELECT c.project_id FROM turns AS t JOIN conversations AS c ON c.id = t.conversation_id WHERE t.id"
	var open []rewriteRow
	err := tx.NewSelect().Model(&open).Column("id", "turn_id").
		Where("person_id = ? AND applied_at > ? AND verified IS NULL AND turn_id <> ''", personID, time.Time{}).
		Where("("+projectOfTurn+" = turn_id AND NOT t.erased) IN ("+projectOfTurn+" IN (?))", bun.List(changedTurns)).Scan(ctx)
	if err != nil {
		return err
	}
	for _, r := range open {
		before, after, err := turnAndNext(ctx, tx, r.TurnID)
		if errors.Is(err, domain.ErrNotFound) || err == nil && !after.Finished() {
			continue
		} else if err != nil {
			return err
		}
		if err := exec(tx.NewUpdate().Table("rewrites").Set("verified = ?", after.Trouble() < before.Trouble()).Where("id = ?", r.ID).Exec(ctx)); err != nil {
			return err
		}
	}
	return nil
}

func turnAndNext(ctx context.Context, tx bun.Tx, id string) (turn, next domain.MarkedTurn, err error) {
	if turn, err = oneTurn(scanTurns(ctx, selectTurns(tx).Where("t.id = ? AND NOT t.erased", id))); err != nil {
		return turn, next, err
	}
	next, err = oneTurn(scanTurns(ctx, selectTurns(tx).
		Where("t.person_id = ? AND (t.started_at, t.number) > (?, ?) AND t.live", turn.PersonID, turn.StartedAt, turn.Number).
		Where(`EXISTS (SELECT 1 FROM conversations AS a JOIN conversations AS b ON a.project_id = b.project_id
			WHERE a.id = t.conversation_id AND b.id = ?)`, turn.ConversationID).OrderExpr(newestTurnLast).Limit(1)))
	return turn, next, err
}
