package service

import (
	"context"

	"github.com/tacit-memory/tacit/internal/app"
	"github.com/tacit-memory/tacit/internal/queue"
	"github.com/tacit-memory/tacit/internal/scheduler"
	"github.com/tacit-memory/tacit/metrics"
)

// Worker is tacit-worker.
func Worker() Program {
	return Program{
		name: "tacit-worker", about: "Run Tacit's tasks from a Redis server. Any number may run at once.",
		role: metrics.Worker, metricsAddr: "127.0.0.1:9731",
		serve: func(ctx context.Context, a *app.App, broker *queue.Broker) error {
			// A worker is restarted when its model or key has been mended.
			if err := a.Wake(ctx); err != nil && ctx.Err() == nil {
				a.Log.Warn("waiting work resumes late", "error", err)
			}
			return a.Work(ctx, broker, a.Config.Worker.Concurrency, a.Config.Worker.Grace.Duration)
		},
	}
}

// Scheduler is tacit-scheduler.
func Scheduler() Program {
	return Program{
		name: "tacit-scheduler", about: "Enqueue the work that is due, and prune the ledger. A second one does no harm.",
		role: metrics.Scheduler, metricsAddr: "127.0.0.1:9732",
		serve: func(ctx context.Context, a *app.App, broker *queue.Broker) error {
			scheduler.Run(ctx, a.Log, a.Chores(broker))
			return nil
		},
	}
}
