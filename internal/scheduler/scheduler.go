// Package scheduler keeps time. Each chore looks at what is due now rather than at ticks,
// so it catches up after a laptop has slept, and two schedulers at once do no harm.
package scheduler

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"
)

// Chore is work that is done at the start and then regularly.
type Chore struct {
	Name  string
	Every time.Duration
	Do    func(context.Context) error
}

// Run does the chores until ctx ends, each at its own pace, so that a slow one holds up no other.
func Run(ctx context.Context, log *slog.Logger, chores []Chore) {
	var running sync.WaitGroup
	for _, chore := range chores {
		running.Go(func() { chore.repeat(ctx, log) })
	}
	running.Wait()
}

func (c Chore) repeat(ctx context.Context, log *slog.Logger) {
	for failing := false; ; {
		err := c.Do(ctx)
		if err != nil && !failing && ctx.Err() == nil { // once for each spell of failure
			log.Error("a chore failed", "chore", c.Name, "error", err)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-time.After(c.Every):
		}
	}
}

// Once does every chore now, in order.
func Once(ctx context.Context, chores []Chore) error {
	var errs []error
	for _, chore := range chores {
		if err := chore.Do(ctx); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", chore.Name, err))
		}
	}
	return errors.Join(errs...)
}
