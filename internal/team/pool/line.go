// Package pool holds what makes many workers one pool: a share of it for each person, and limits over all of it.
package pool

import (
	"context"
	"sync"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
)

const recountAfter = time.Second

// Capacity counts how many tasks the running workers take at once.
type Capacity struct {
	inspector *asynq.Inspector

	mu      sync.Mutex
	slots   int
	counted time.Time
}

// NewCapacity returns the capacity of the workers on a Redis server.
func NewCapacity(client *redis.Client) *Capacity {
	return &Capacity{inspector: asynq.NewInspectorFromRedisClient(client)}
}

// Slots returns the count, which is zero when no worker runs. While Redis is away the last one stands.
func (c *Capacity) Slots() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.counted) < recountAfter {
		return c.slots
	}
	if workers, err := c.inspector.Servers(); err == nil {
		c.slots = 0
		for _, worker := range workers {
			c.slots += worker.Concurrency
		}
	}
	c.counted = time.Now()
	return c.slots
}

// Line gives each person a window as wide as the pool. Alone, one person can keep every worker
// busy; yet nothing of theirs is left standing in the queue, so another's job takes the next free slot.
type Line struct {
	Ledger   *repo.Ledger
	Capacity *Capacity
}

// Ring implements tasks.Line.
func (l Line) Ring(ctx context.Context, personID string, window int) ([]domain.Job, error) {
	return l.Ledger.Ring(ctx, personID, max(window, l.Capacity.Slots()))
}
