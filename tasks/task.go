// Package tasks connects the ledger's jobs to asynq. A task is only a doorbell: it names a job,
// and the worker that claims the job in the ledger runs it. Losing a task, or getting one twice, does no harm.
package tasks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/hibiken/asynq"

	"github.com/tacit-memory/tacit/domain"
)

// timeout allows for the longest observer turn. A dead worker is noticed much sooner, by its lease.
const timeout = time.Hour

type payload struct {
	Subject string `json:"subject"`
}

// ID names the task that rings for a job under its present ticket.
func ID(job domain.Job) string { return fmt.Sprintf("%s:%x", job.Subject, job.Ticket) }

// Enqueue rings for a job. If its ID is taken, the error is asynq.ErrTaskIDConflict.
func Enqueue(ctx context.Context, client *asynq.Client, job domain.Job) error {
	body, err := json.Marshal(payload{Subject: job.Subject})
	if err != nil {
		return fmt.Errorf("encode %s task: %w", job.Kind, err)
	}
	// The ledger counts attempts. An archived task would keep its id taken, so none is ever archived.
	_, err = client.EnqueueContext(ctx, asynq.NewTask(string(job.Kind), body),
		asynq.Queue(string(job.Queue)), asynq.TaskID(ID(job)),
		asynq.MaxRetry(math.MaxInt32), asynq.Timeout(timeout))
	if err != nil {
		return fmt.Errorf("enqueue %s task: %w", job.Kind, err)
	}
	return nil
}

// KeyOf returns the job that a task rings for.
func KeyOf(task *asynq.Task) (domain.JobKey, error) {
	var p payload
	if json.Unmarshal(task.Payload(), &p) != nil || p.Subject == "" {
		return domain.JobKey{}, fmt.Errorf("bad payload: %w", asynq.SkipRetry)
	}
	return domain.JobKey{Kind: domain.JobKind(task.Type()), Subject: p.Subject}, nil
}

// RetryDelay is the asynq.RetryDelayFunc: the reason that holds a job has set its delay.
func RetryDelay(_ int, err error, _ *asynq.Task) time.Duration {
	if hold, ok := errors.AsType[*domain.HoldError](err); ok {
		return hold.After + time.Second // asynq rounds down, and a task that comes early finds nothing to claim
	}
	return 2 * time.Second
}
