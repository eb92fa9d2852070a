package cli

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/queue"
	"github.com/tacit-memory/tacit/internal/queueui"
	"github.com/tacit-memory/tacit/internal/web"
)

func (c *cli) queuesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "queues",
		Short: "Print the address of asynqmon, a read-only view of the queues",
		Long: "With TACIT_REDIS_URL this command serves it on 127.0.0.1 until you end it; otherwise the daemon does.\n" +
			"The address holds a token.",
		Example: "  tacit queues\n  TACIT_REDIS_URL=rediss://:password@redis.internal:6379 tacit queues",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, cfg, err := c.settings()
			if err != nil {
				return err
			} else if cfg.RedisURL != "" {
				return c.serveQueues(cmd.Context(), cfg)
			}
			return c.withSession(func(ctx context.Context, s session, _ []string) error {
				address, err := s.daemon.Page(ctx)
				if err != nil {
					return err
				}
				address.URL += "queues/"
				return c.emit(address, "%s", address.URL)
			})(cmd, args)
		},
	}
}

func (c *cli) serveQueues(ctx context.Context, cfg config.Config) error {
	broker, err := queue.Connect(ctx, cfg.RedisURL)
	if err != nil {
		return err
	}
	defer broker.Close()
	gate := web.NewGate(func(root string) http.Handler { return queueui.Handler(root, broker.Redis) })
	address, err := gate.Open()
	if err != nil {
		return err
	}
	defer gate.Close()
	if err := c.emit(address, "%s", address.URL); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}
