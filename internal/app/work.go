package app

import (
	"context"
	"time"

	"github.com/hibiken/asynq"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/observer"
	"github.com/tacit-memory/tacit/internal/queue"
	"github.com/tacit-memory/tacit/internal/recall"
	"github.com/tacit-memory/tacit/tasks"
)

// handlers says who does each kind of job.
func (a *App) handlers() map[domain.JobKind]tasks.Handler {
	return map[domain.JobKind]tasks.Handler{
		domain.JobRead:    a.Capture.Read,
		domain.JobObserve: a.observe(),
		domain.JobSync:    a.Exchange.Sync,
		domain.JobGrade:   a.Steering.Grade,
		domain.JobAnalyze: a.Steering.AnalyzeTurn,
		domain.JobDistill: a.Steering.Distill,
		domain.JobLearn:   a.Steering.LearnQueued,
		domain.JobImprove: a.Steering.ImproveQueued,
	}
}

func (a *App) observer() *observer.Observer {
	search := func(ctx context.Context, q recall.Query) ([]domain.Card, error) {
		matches, err := a.Memory.Search(ctx, q)
		cards := make([]domain.Card, len(matches))
		for i, match := range matches {
			cards[i] = match.Card
		}
		return cards, err
	}
	return &observer.Observer{
		Ledger: a.Ledger, Model: a.Model, Search: search, Scrub: a.Redactor.Text,
		Config: a.Config.Observer, WhisperQuotes: a.Config.Memory.WhisperQuotes,
	}
}

// Bell returns what enqueues due jobs on broker.
func (a *App) Bell(broker *queue.Broker) tasks.Bell {
	return tasks.Bell{Line: a.line(broker), Queue: broker, Window: a.Config.Worker.Concurrency}
}

// Work runs up to concurrency of broker's tasks at once until ctx ends, then gives them grace to finish.
func (a *App) Work(ctx context.Context, broker *queue.Broker, concurrency int, grace time.Duration) error {
	runner := tasks.Runner{Jobs: a.Ledger, Bell: a.Bell(broker), Log: a.Log}
	mux := asynq.NewServeMux()
	for kind, handler := range a.handlers() {
		mux.Handle(string(kind), runner.Handle(a.timed(handler)))
	}
	mux.Use(a.drainingSpool)
	return broker.Work(ctx, queue.Worker{Handler: mux, Concurrency: concurrency, Grace: grace, Log: a.Log})
}

// drainingSpool lets a hook's task find its job, which until now is only a note in the spool.
func (a *App) drainingSpool(next asynq.Handler) asynq.Handler {
	return asynq.HandlerFunc(func(ctx context.Context, task *asynq.Task) error {
		if task.Type() == string(domain.JobRead) {
			_ = a.Capture.DrainSpool(ctx) // the sweep does the same, and reports a failure
		}
		return next.ProcessTask(ctx, task)
	})
}
