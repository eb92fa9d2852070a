// Package observer has a model read conversations, a batch at a time, and turns what
// it proposes into cards that rest on exact quotes.
package observer

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/internal/recall"
	"github.com/tacit-memory/tacit/repo"
)

// Search returns the cards that best match a query, the best first.
type Search func(context.Context, recall.Query) ([]domain.Card, error)

// Observer runs the jobs of kind domain.JobObserve.
type Observer struct {
	Ledger *repo.Ledger
	Model  *llm.Client
	Search Search
	// Scrub removes secrets from what the model writes.
	Scrub  func(string) string
	Config config.Observer
	// WhisperQuotes is how many of a card's quotes the model may choose for a whisper.
	WhisperQuotes int
}

// batch is a domain.Batch with what it holds.
type batch struct {
	domain.Batch
	repo.BatchContent
	conversation domain.Conversation
}

// Observe takes the next batch of the job's conversation. It returns nil when every record has
// settled, a *domain.SnoozeError when there is more to do later, and otherwise why the batch is held.
func (o *Observer) Observe(ctx context.Context, job domain.Job) error {
	c, err := o.Ledger.Conversation(ctx, job.Subject)
	if errors.Is(err, domain.ErrNotFound) || err == nil && c.Observed >= c.Records {
		return nil
	} else if err != nil {
		return err
	}
	tried, err := o.Ledger.Batches(ctx, c.ID, c.Observed)
	if err != nil {
		return err
	}
	b := batch{Batch: domain.NextBatch(c, o.Config.BatchRecords, tried), conversation: c}
	if b.BatchContent, err = o.Ledger.BatchContent(ctx, b.Batch); err != nil {
		return err
	}
	rest := c.UpdatedAt.Add(o.Config.Quiet.Duration).Sub(o.Ledger.Now())
	pressed := job.Hurry || c.History || len(tried) > 0 || b.Records() == o.Config.BatchRecords
	if rest > 0 && !pressed && !b.promising() {
		return &domain.SnoozeError{After: rest}
	}
	if err := o.Model.Ready(); err != nil && !b.empty() {
		return err
	}
	return o.attempt(ctx, b)
}

// attempt tries b once and records how that ended.
func (o *Observer) attempt(ctx context.Context, b batch) error {
	t := o.newTurn(b, domain.Attempt{
		ID: domain.NewID("a", rand.Text()), BatchID: b.ID, PersonID: b.conversation.PersonID,
		State: domain.BatchEmpty, StartedAt: o.Ledger.Now(),
	})
	began := time.Now()
	// An empty batch needs no model to judge it: "thanks" corrects nothing.
	if err := o.Ledger.MarkByObserver(ctx, b.verdicts(b.empty(), nil)); err != nil {
		return err
	}
	var failure error
	if !b.empty() {
		if failure = t.run(ctx); failure != nil && ctx.Err() != nil {
			return ctx.Err() // being stopped is no failure of the batch, and must not show as one
		}
		t.attempt = conclude(t.attempt, b, failure)
	}
	t.attempt.Duration = time.Since(began)
	attempt, intents := t.attempt.Outlast(t.openIntents(), o.Config.IntentTurns)

	err := o.Ledger.EndAttempt(context.WithoutCancel(ctx), b.Batch, attempt, intents)
	hold, held := errors.AsType[*domain.HoldError](failure)
	switch {
	case errors.Is(err, domain.ErrCursorMoved):
		return &domain.SnoozeError{}
	case err != nil:
		return err
	case held && hold.Reason == attempt.Reason:
		return failure
	case attempt.Reason != "":
		return &domain.HoldError{Reason: attempt.Reason, Cause: failure}
	case attempt.State == domain.BatchSplit || b.LastRecord < b.conversation.Records:
		return &domain.SnoozeError{}
	}
	return nil
}

// conclude gives a the state that the end of its turn calls for.
func conclude(a domain.Attempt, b batch, failure error) domain.Attempt {
	tooLarge, refused := errors.Is(failure, llm.ErrTooLarge), errors.Is(failure, llm.ErrRefused)
	hold, held := errors.AsType[*domain.HoldError](failure)
	switch {
	case failure == nil:
		a.State = domain.BatchSettled
	case held:
		return a.Hold(hold.Reason)
	case (tooLarge || refused) && b.Records() > 1:
		a.State = domain.BatchSplit
	case refused:
		a.State = domain.BatchRefused
	case tooLarge:
		return a.Hold(domain.ContextTooSmall)
	default:
		return a.Hold(domain.AttemptRetryable)
	}
	return a
}
