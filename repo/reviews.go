package repo

import (
	"context"
	"errors"
	"fmt"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// Suggest puts a review in the queue, unless it is or was there.
func (l *Ledger) Suggest(ctx context.Context, review domain.Review) error {
	return l.write(ctx, "suggest", func(ctx context.Context, tx bun.Tx) error { return l.suggest(ctx, tx, review) })
}

func (l *Ledger) suggest(ctx context.Context, tx bun.Tx, review domain.Review) error {
	review.CreatedAt = l.now()
	if err := lockCards(ctx, tx); err != nil {
		return err
	}
	if fresh, err := changed(tx.NewInsert().Model(&review).On("CONFLICT DO NOTHING").Exec(ctx)); err != nil || !fresh {
		return err
	}
	return noteReviewed(ctx, tx, review)
}

// PendingReviews returns the suggestions that wait in a project, or with none in all projects, oldest first.
func (l *Ledger) PendingReviews(ctx context.Context, projectID string) ([]domain.Review, error) {
	var reviews []domain.Review
	query := l.db.NewSelect().Model(&reviews).Where("state = ?", domain.ReviewPending).Order("created_at", "id")
	if projectID != "" {
		query.Where("project_id = ?", projectID)
	}
	err := query.Scan(ctx)
	return reviews, wrap("list reviews", err)
}

// AnswerReview accepts or dismisses a pending review. One that breaks a bucket's rule stays pending.
func (l *Ledger) AnswerReview(ctx context.Context, id string, answer domain.ReviewState) (review domain.Review, err error) {
	err = l.write(ctx, "review "+id, func(ctx context.Context, tx bun.Tx) error {
		if err := lockCards(ctx, tx); err != nil {
			return err
		}
		if err := tx.NewSelect().Model(&review).Where("id = ?", id).Scan(ctx); err != nil {
			return err
		}
		if review.State != domain.ReviewPending {
			return fmt.Errorf("already %s", review.State)
		}
		if review.State = answer; answer == domain.ReviewAccepted {
			if err := l.accept(ctx, tx, review); err != nil {
				return err
			}
		}
		return saveAnswer(ctx, tx, review)
	})
	return review, err
}

func saveAnswer(ctx context.Context, tx bun.Tx, review domain.Review) error {
	if err := exec(tx.NewUpdate().Model(&review).Column("state").Where("id = ?", review.ID).Exec(ctx)); err != nil {
		return err
	}
	return noteReviewed(ctx, tx, review)
}

func (l *Ledger) accept(ctx context.Context, tx bun.Tx, review domain.Review) error {
	cards, err := cardsByID(ctx, tx, review.Cards)
	if err != nil {
		return err
	}
	if len(cards) < len(review.Cards) {
		return errors.New("one of its cards was forgotten; dismiss it")
	}
	verdict, err := review.Accept(cards, l.now())
	if err != nil {
		return err
	}
	if err := saveCards(ctx, tx, verdict.Cards...); err != nil {
		return err
	}
	return insertNew(ctx, tx, verdict.Links)
}
