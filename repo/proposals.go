package repo

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// Submission is a grounded proposal on its way into the ledger.
type Submission struct {
	// Card is the new card. A reinforcement gives only its scope and quotes.
	Card domain.Card
	// Reinforces names the card that gains the quotes, if no new one is proposed.
	Reinforces string
	// Answers names the intents that the submission closes.
	Answers []string
}

// FileProposal writes a submission, closes the intents that it answers and records p with the outcome,
// all or none. It writes nothing for a batch that has been settled (domain.ErrCursorMoved),
// or for a submission that breaks a rule (*domain.RejectionError).
func (l *Ledger) FileProposal(ctx context.Context, b domain.Batch, p domain.Proposal, submission Submission) (filing domain.Filing, err error) {
	err = l.write(ctx, "file proposal", func(ctx context.Context, tx bun.Tx) error {
		if err := moveCursor(ctx, tx, b, b.FirstRecord-1); err != nil {
			return err
		}
		if err := checkQuoted(ctx, tx, b, submission.Card.Quotes); err != nil {
			return err
		}
		// The project may have been merged into another during the model's turn.
		if err := tx.NewRaw("SELECT project_id FROM conversations WHERE id = ?", b.ConversationID).Scan(ctx, &submission.Card.ProjectID); err != nil {
			return err
		}
		if submission.Reinforces != "" {
			filing, err = reinforce(ctx, tx, submission.Card.Scope(), submission.Reinforces, submission.Card.Quotes)
		} else {
			filing, err = l.addCard(ctx, tx, submission.Card)
		}
		if err != nil {
			return err
		}
		p.Bucket, p.Outcome, p.CardID = filing.Card.Bucket, filing.Outcome, filing.Card.ID
		return l.recordProposal(ctx, tx, p, submission.Answers)
	})
	return filing, err
}

// checkQuoted keeps words that were forgotten during the model's turn from coming back in a card.
func checkQuoted(ctx context.Context, tx bun.Tx, b domain.Batch, quotes []domain.Quote) error {
	if err := lockCards(ctx, tx); err != nil {
		return err
	}
	b.FirstRecord-- // the event before the batch may be cited too
	for _, q := range quotes {
		if found, err := batchEvents(tx, b).Where("id = ? AND text <> ''", q.EventID).Exists(ctx); err != nil {
			return err
		} else if !found {
			return domain.Reject(domain.UnresolvableEvidence, "a cited event has been forgotten")
		}
	}
	return nil
}

// RecordProposal records a proposal that wrote no card, and closes the intents that p.CardID answers.
func (l *Ledger) RecordProposal(ctx context.Context, p domain.Proposal, answers ...string) error {
	return l.write(ctx, "record proposal", func(ctx context.Context, tx bun.Tx) error {
		return l.recordProposal(ctx, tx, p, answers)
	})
}

func (l *Ledger) recordProposal(ctx context.Context, tx bun.Tx, p domain.Proposal, answers []string) error {
	p.CreatedAt = l.now()
	for _, id := range answers {
		if err := exec(openIntent(tx, id).Set("state = ?, card_id = ?", domain.IntentAnswered, p.CardID).Exec(ctx)); err != nil {
			return err
		}
	}
	return insertNew(ctx, tx, []domain.Proposal{p})
}

// Proposals returns the record of what was proposed for a conversation, oldest first.
func (l *Ledger) Proposals(ctx context.Context, conversationID string) (proposals []domain.Proposal, err error) {
	err = l.db.NewSelect().Model(&proposals).
		Where("batch_id IN (SELECT id FROM batches WHERE conversation_id = ?)", conversationID).Order("created_at", "id").Scan(ctx)
	return proposals, wrap("list proposals", err)
}
