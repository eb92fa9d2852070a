package tasks

import (
	"context"

	"github.com/tacit-memory/tacit/domain"
)

// Line is the ledger's view of which jobs need a task.
type Line interface {
	Ring(ctx context.Context, personID string, window int) ([]domain.Job, error)
}

// Queue takes a task for a job, unless one is pending already.
type Queue interface {
	Enqueue(ctx context.Context, job domain.Job) error
}

// Bell turns due jobs into tasks.
type Bell struct {
	Line  Line
	Queue Queue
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
		if err := b.Queue.Enqueue(ctx, job); err != nil {
			return err
		}
	}
	return nil
}
