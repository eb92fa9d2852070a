package queue

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/hibiken/asynq"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/tasks"
)

// Worker says how tasks are served.
type Worker struct {
	Handler     asynq.Handler
	Concurrency int
	// Grace is how long running tasks get to finish at shutdown before they are handed back.
	Grace time.Duration
	Log   *slog.Logger
}

// Work serves b's queues, the more urgent strictly first, until ctx ends.
func (b *Broker) Work(ctx context.Context, w Worker) error {
	priorities := map[string]int{}
	for i, queue := range domain.Queues() {
		priorities[string(queue)] = len(domain.Queues()) - i
		b.Redis.SAdd(ctx, "asynq:queues", string(queue)) // so that asynqmon shows it before its first task
	}
	server := asynq.NewServerFromRedisClient(b.Redis, asynq.Config{
		Concurrency: w.Concurrency, Queues: priorities, StrictPriority: true,
		TaskCheckInterval: b.poll, RetryDelayFunc: tasks.RetryDelay, ShutdownTimeout: w.Grace,
		// Each of these looks runs a script for every queue. No finished task is kept, and the sweep rings for a retry that is due.
		JanitorInterval: time.Hour, DelayedTaskCheckInterval: 30 * time.Second,
		Logger: asynqLog{w.Log}, LogLevel: asynq.WarnLevel,
	})
	// asynq cancels the handlers that outlast their grace but does not wait for them, and they have jobs to hand back.
	var running sync.RWMutex
	handler := asynq.HandlerFunc(func(ctx context.Context, task *asynq.Task) error {
		if !running.TryRLock() {
			return context.Canceled
		}
		defer running.RUnlock()
		return w.Handler.ProcessTask(ctx, task)
	})
	if err := server.Start(handler); err != nil {
		return fmt.Errorf("start the worker: %w", err)
	}
	<-ctx.Done()
	server.Shutdown()
	running.Lock()
	return nil
}

// asynqLog gives asynq's lines the form of all the others.
type asynqLog struct{ log *slog.Logger }

func (l asynqLog) Debug(args ...any) { l.log.Debug(fmt.Sprint(args...)) }
func (l asynqLog) Info(args ...any)  { l.log.Info(fmt.Sprint(args...)) }
func (l asynqLog) Warn(args ...any)  { l.log.Warn(fmt.Sprint(args...)) }
func (l asynqLog) Error(args ...any) { l.log.Error(fmt.Sprint(args...)) }
func (l asynqLog) Fatal(args ...any) { l.log.Error(fmt.Sprint(args...)) }
