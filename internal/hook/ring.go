package hook

import (
	"context"
	"math/rand/v2"
	"net"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/spool"
	"github.com/tacit-memory/tacit/tasks"
)

// ring notes the transcript and enqueues its reading. Without a spool or an embedded broker
// to do that with, it leaves the matter to the daemon.
func (c *call) ring() error {
	if c.note.Path == "" {
		return nil
	}
	ctx := context.Background()
	id, err := spool.Spool{Home: c.home}.Put(c.note) // first, since a daemon may die between answering and recording
	if c.noted = err == nil; !c.noted {
		return c.ask()
	}
	conn, err := c.home.Dial(ctx, home.QueueSocket)
	if err != nil {
		return c.ask()
	}
	logging.Disable()
	// Each option left out would cost a round trip, or a retry that outlasts the hook.
	broker := redis.NewClient(&redis.Options{
		Dialer:   func(context.Context, string, string) (net.Conn, error) { return conn, nil },
		Protocol: 2, DisableIdentity: true, MaxRetries: -1, PoolSize: 1,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	})
	job := domain.NewJob(domain.JobRead, id, domain.Self, domain.QueueQuick)
	job.Ticket = rand.Int64() // the task of an earlier hook may be running, and would not see this note
	if tasks.Enqueue(ctx, asynq.NewClientFromRedisClient(broker), job) != nil {
		return c.ask()
	}
	return nil
}
