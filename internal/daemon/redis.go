package daemon

import (
	"context"
	"sync"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/scheduler"
)

// watchRedis returns the chore that notes whether the daemon's Redis server can be used, and a channel that
// closes when it first can. Until then hooks are answered all the same, and the ledger keeps what is due.
func (d *daemon) watchRedis() (scheduler.Chore, <-chan struct{}) {
	ready := make(chan struct{})
	reached := sync.OnceFunc(func() { close(ready) })
	return scheduler.Chore{Name: "reach Redis", Every: 2 * time.Second, Do: func(ctx context.Context) error {
		err := d.broker.Check(ctx)
		if d.briefer.QueueDown.Store(err != nil); err == nil {
			reached()
		}
		return err
	}}, ready
}

// ring starts the work that is due, or says why nothing can run it.
func (d *daemon) ring(ctx context.Context) error {
	if d.briefer.QueueDown.Load() {
		if err := d.broker.Check(ctx); err != nil {
			return err
		}
	}
	return d.bell.Ring(ctx, domain.Self)
}
