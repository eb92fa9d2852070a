package tasks

import (
	"context"

	"github.com/hibiken/asynq"

	"github.com/tacit-memory/tacit/domain"
)

// Line is the ledger's view of which jobs need a task.
type Line interface {
	Ring(ctx context.Context, personID string, window int) ([]domain.Job, error)
}

// Bell turns due jobs into tasks.
type Bell struct {
	Line   Line
	Client *asynq.Client
	// Window is how many of one person's jobs may be queued or running in each queue.
	Window int
}

// Ring enqueues what is due for one person or, given none, for everyone.
func (b Bell) Ring(ctx context.Context, personID string) error {
	jobs, err := b.Line.Ring(ctx, personID, b.Window)
	if err != nil {
		return err
	}
	for _, job := range jobs {
		if err := Enqueue(ctx, b.Client, job); err != nil {
			return err
		}
	}
	return nil
}
