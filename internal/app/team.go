package app

import (
	"context"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/internal/queue"
	"github.com/tacit-memory/tacit/internal/team/pool"
	"github.com/tacit-memory/tacit/tasks"
)

// pooled reports whether this process is a part of a team's pool.
func (a *App) pooled() bool { return a.Config.DatabaseURL != "" && a.Config.RedisURL != "" }

// meter returns what admits and records model calls.
func (a *App) meter() (_ llm.Ledger, err error) {
	if !a.pooled() {
		return a.Ledger, nil
	}
	if a.gateBroker, err = queue.Open(a.Config.RedisURL); err != nil {
		return nil, err
	}
	return pool.NewGate(a.Ledger, a.gateBroker.Redis, a.Config.Pool), nil
}

// line returns what says which due jobs get a task.
func (a *App) line(broker *queue.Broker) tasks.Line {
	if a.pooled() {
		return pool.Line{Ledger: a.Ledger, Capacity: pool.NewCapacity(broker.Redis)}
	}
	return a.Ledger
}

// observe returns the handler of domain.JobObserve. A laptop leaves a shared project's
// intents to the pool, so it falls to a worker without a model to keep them as they are.
func (a *App) observe() tasks.Handler {
	observer := a.observer()
	if a.Config.LLM.Configured() {
		return observer.Observe
	}
	return func(ctx context.Context, job domain.Job) error {
		if err := a.Ledger.KeepIntents(ctx, job.Subject); err != nil {
			return err
		}
		return observer.Observe(ctx, job)
	}
}
