package llm

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
)

// Ledger keeps the record of calls.
type Ledger interface {
	// StartRun records run as in flight. If its person has used dailyTokens on calls
	// of its demand today, it records nothing and returns a *domain.HoldError.
	StartRun(ctx context.Context, run domain.Run, dailyTokens int) error
	FinishRun(ctx context.Context, run domain.Run) error
}

// meter is the one place where calls are admitted, counted and priced.
type meter struct {
	ledger Ledger
	llm    config.LLM
	budget config.Budget
}

// record makes call a run. The run holds its estimate while in flight, so that workers see each other.
func (m meter) record(ctx context.Context, req Request, call func() (Reply, error)) (Reply, error) {
	run := domain.Run{
		ID: domain.NewID("run", rand.Text()), PersonID: req.PersonID, Purpose: req.Purpose,
		Demand: cmp.Or(req.Demand, domain.Background), Subject: req.Subject, Model: m.llm.Model,
		Outcome: domain.RunStarted, Tokens: req.Tokens(), StartedAt: time.Now(),
	}
	dailyTokens := domain.Uncapped
	if run.Demand == domain.Background {
		dailyTokens = m.budget.DailyTokens
	}
	if err := m.ledger.StartRun(ctx, run, dailyTokens); err != nil {
		return Reply{}, storageHold(err)
	}
	reply, err := call()
	run.Duration, run.Outcome, run.Usage, run.Cost = time.Since(run.StartedAt), outcome(err), reply.usage, m.cost(reply)
	switch {
	case reply.usage != nil:
		run.Tokens = reply.usage.Input + reply.usage.Output
	case err == nil || errors.Is(err, context.DeadlineExceeded):
		run.Tokens += min(reply.tokens(), m.llm.OutputTokens) // or one runaway reply would spend the day
	default:
		run.Tokens = 0
	}
	if err := m.ledger.FinishRun(context.WithoutCancel(ctx), run); err != nil {
		return Reply{}, storageHold(err)
	}
	if err != nil {
		return Reply{}, err
	}
	reply.RunID = run.ID
	return reply, nil
}

func (m meter) cost(reply Reply) *float64 {
	used := reply.usage
	if used == nil || m.llm.InputPrice+m.llm.OutputPrice == 0 {
		return reply.cost
	}
	return new((float64(used.Input-used.Cached)*m.llm.InputPrice +
		float64(used.Cached)*cmp.Or(m.llm.CachedPrice, m.llm.InputPrice) +
		float64(used.Output)*m.llm.OutputPrice) / 1e6)
}

func outcome(err error) domain.RunOutcome {
	held, isHeld := errors.AsType[*domain.HoldError](err)
	switch {
	case isHeld:
		return domain.RunOutcome(held.Reason)
	case errors.Is(err, ErrTooLarge):
		return domain.RunTooLarge
	case errors.Is(err, ErrRefused):
		return domain.RunRefused
	}
	return domain.RunOK
}

func storageHold(err error) error {
	if _, held := errors.AsType[*domain.HoldError](err); held {
		return err
	}
	return hold(domain.AttemptRetryable, err)
}
