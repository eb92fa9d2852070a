package tasks

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/hibiken/asynq"

	"github.com/tacit-memory/tacit/domain"
)

// A running job renews its lease, so the job of a worker that died is free within seconds.
const (
	lease      = 7 * time.Second
	renewEvery = 2 * time.Second
)

// Handler does one job. It returns nil when the work has settled, a *domain.HoldError when it is
// held or waiting, and a *domain.SnoozeError when it has more to do. It may run twice, even at once.
type Handler func(context.Context, domain.Job) error

// Jobs is the ledger's side of running a job.
type Jobs interface {
	Claim(ctx context.Context, key domain.JobKey, lease time.Duration) (domain.Job, bool, error)
	Extend(ctx context.Context, job domain.Job, lease time.Duration) (bool, error)
	Finish(ctx context.Context, job domain.Job, result error) (domain.Job, error)
}

// Runner claims jobs for their handlers and records how each run ends.
type Runner struct {
	Jobs Jobs
	Bell Bell
	Log  *slog.Logger
}

// Handle adapts a handler to asynq. asynq stores an error's text in Redis, so only a reason gets out.
func (r Runner) Handle(handler Handler) asynq.HandlerFunc {
	return func(ctx context.Context, task *asynq.Task) error {
		key, err := KeyOf(task)
		if err != nil {
			return err
		}
		job, err := r.process(ctx, key, handler)
		switch {
		case err != nil:
			if ctx.Err() == nil {
				r.Log.Error("the ledger failed", "kind", key.Kind, "subject", key.Subject, "error", err)
			}
			return &domain.HoldError{Reason: domain.AttemptRetryable, After: time.Second}
		case job.Reason == "" || job.Reason.Waits():
			return nil
		default:
			return &domain.HoldError{Reason: job.Reason, After: time.Until(job.DueAt)}
		}
	}
}

func (r Runner) process(ctx context.Context, key domain.JobKey, handler Handler) (domain.Job, error) {
	claimed, ok, err := r.Jobs.Claim(ctx, key, lease)
	if err != nil || !ok {
		return domain.Job{}, err
	}
	result := r.run(ctx, claimed, handler)
	if ctx.Err() != nil {
		// Being shut down is not the job's failure: hand it back as it was.
		_, err := r.Jobs.Extend(context.WithoutCancel(ctx), claimed, 0)
		return claimed, errors.Join(ctx.Err(), err)
	}
	job, err := r.Jobs.Finish(ctx, claimed, result)
	if err != nil {
		return job, errors.Join(result, err)
	}
	if worthLogging(job) {
		r.Log.Warn("work is held", "kind", job.Kind, "subject", job.Subject, "reason", job.Reason, "attempts", job.Attempts, "error", result)
	}
	if err := r.Bell.Ring(ctx, job.PersonID); err != nil && ctx.Err() == nil {
		r.Log.Warn("the next work is left to the sweep", "error", err)
	}
	return job, nil
}

// worthLogging picks every failure, and the start of a wait for the user. Having no model is a choice, not a fault.
func worthLogging(job domain.Job) bool {
	if job.Reason.Waits() {
		return job.Reason.NeedsUser() && job.Reason != domain.NoModel && job.Attempts == 1
	}
	return job.Reason != ""
}

// run calls handler while keeping the job's lease, and cancels it if the lease is lost.
func (r Runner) run(ctx context.Context, job domain.Job, handler Handler) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	defer renewing.Wait()
	defer cancel()
	renewing.Go(func() {
		defer cancel()
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(renewEvery):
				if kept, err := r.Jobs.Extend(ctx, job, lease); err == nil && !kept {
					return
				}
			}
		}
	})
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic of type %T:\n%s", value, debug.Stack()) // the value could hold user text
		}
	}()
	return handler(ctx, job)
}
