package repo

import (
	"context"
	"errors"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// A laptop without a model has the pool rewrite its drafts in a shared project. Both keep the rewrite,
// and the pool, which wrote it from its own patterns and style rules, hears what became of it.

// AskRewrite leaves a member's draft to a worker.
func (l *Ledger) AskRewrite(ctx context.Context, scope domain.Scope, id, draft string) error {
	return l.write(ctx, "ask for a rewrite", func(ctx context.Context, tx bun.Tx) error {
		row := rewriteRow{Rewrite: domain.Rewrite{ID: id, Draft: draft, At: l.now()}, PooledIn: scope.ProjectID}
		if fresh, err := addRewrite(ctx, tx, scope, row); err != nil || !fresh {
			return err
		}
		return l.makeDue(ctx, tx, domain.NewJob(domain.JobImprove, id, scope.PersonID, domain.QueueLive))
	})
}

// WithdrawRewrite erases a draft that nobody waits for any more, with its job.
func (l *Ledger) WithdrawRewrite(ctx context.Context, id string) error {
	return l.write(ctx, "withdraw a rewrite", func(ctx context.Context, tx bun.Tx) error {
		return errors.Join(
			execAll(ctx, tx, id, "DELETE FROM rewrites WHERE id = ?0"),
			dropJob(ctx, tx, domain.JobKey{Kind: domain.JobImprove, Subject: id}),
		)
	})
}

// AskedRewrite is a draft that a member has given to the pool, and in time the answer.
type AskedRewrite struct {
	domain.Rewrite
	Scope domain.Scope
	// Failure says why there is no answer.
	Failure domain.Reason
}

// AskedRewrite returns a rewrite that AskRewrite began.
func (l *Ledger) AskedRewrite(ctx context.Context, id string) (AskedRewrite, error) {
	var row rewriteRow
	err := l.db.NewSelect().Model(&row).Where("id = ?", id).Scan(ctx)
	return AskedRewrite{row.Rewrite, domain.Scope{PersonID: row.PersonID, ProjectID: row.PooledIn}, row.Failure}, wrap("rewrite "+id, err)
}

// AnswerRewrite records a worker's answer, unless the draft has been forgotten meanwhile.
func (l *Ledger) AnswerRewrite(ctx context.Context, answer AskedRewrite) error {
	return l.write(ctx, "save rewrite", func(ctx context.Context, tx bun.Tx) error {
		return exec(tx.NewUpdate().Model(&rewriteRow{Rewrite: answer.Rewrite, Failure: answer.Failure}).
			Column("improved", "complete", "explanation", "patterns", "failure").Where("id = ? AND draft <> ''", answer.ID).Exec(ctx))
	})
}

// CopyRewrite keeps on a laptop a rewrite that the pool made. A reason to reject it counts toward the pool's style rules.
func (l *Ledger) CopyRewrite(ctx context.Context, scope domain.Scope, r domain.Rewrite) error {
	return l.write(ctx, "save rewrite", func(ctx context.Context, tx bun.Tx) error {
		_, err := addRewrite(ctx, tx, scope, rewriteRow{Rewrite: r, PooledIn: scope.ProjectID, Styled: true})
		return err
	})
}
