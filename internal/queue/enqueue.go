package queue

import (
	"context"
	"errors"
	"fmt"

	"github.com/hibiken/asynq"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/tasks"
)

// Enqueue sees to it that a task for job is pending. The caller knows that nobody runs the job.
//
// A task that has left the line without claiming its job keeps its id taken: for minutes
// if its worker died in between, and for good if someone archived it. Such ids are stepped over.
func (b *Broker) Enqueue(ctx context.Context, job domain.Job) error {
	// A client lists a queue in Redis only once, so a lasting one would not list it again after a flush.
	client, inspector := asynq.NewClientFromRedisClient(b.Redis), asynq.NewInspectorFromRedisClient(b.Redis)
	for ; ; job.Ticket++ {
		if err := tasks.Enqueue(ctx, client, job); !errors.Is(err, asynq.ErrTaskIDConflict) {
			return err
		}
		task, err := inspector.GetTaskInfo(string(job.Queue), tasks.ID(job))
		switch {
		case errors.Is(err, asynq.ErrTaskNotFound): // it has just run
			return nil
		case err != nil:
			return fmt.Errorf("look up %s task: %w", job.Kind, err)
		case task.State == asynq.TaskStatePending:
			return nil
		}
	}
}
