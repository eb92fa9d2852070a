package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/app"
	"github.com/tacit-memory/tacit/internal/build"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/queue"
	"github.com/tacit-memory/tacit/internal/service"
	"github.com/tacit-memory/tacit/internal/team/pool"
	"github.com/tacit-memory/tacit/internal/team/server"
)

// onServer makes a cobra RunE of a command that needs the team's ledger.
func (c *cli) onServer(run func(ctx context.Context, a *app.App, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		dir := service.Home(c.env)
		cfg, err := config.Load(dir.Config(), c.env)
		if err != nil {
			return err
		}
		if cfg.DatabaseURL == "" {
			return errors.New("this runs on the team's server: set TACIT_DATABASE_URL to its PostgreSQL database")
		}
		if c.opened, err = app.Open(cmd.Context(), dir, cfg, slog.New(slog.NewJSONHandler(c.stderr, nil)).With("service", "tacit-team")); err != nil {
			return err
		}
		return run(cmd.Context(), c.opened, args)
	}
}

func (c *cli) teamServeCommand() *cobra.Command {
	var listen, cert, key string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the API that members' laptops talk to",
		Long: "It needs TACIT_DATABASE_URL and TACIT_REDIS_URL, as tacit-worker and tacit-scheduler do.\n" +
			"With TACIT_METRICS_ADDR it also serves /metrics, /healthz and /readyz there.",
		Example: "  tacit team serve --listen :8443 --tls-cert cert.pem --tls-key key.pem",
		Args:    takes(0, 0),
		RunE: c.onServer(func(ctx context.Context, a *app.App, _ []string) error {
			service.CollectSeldom()
			settings := a.Config.Pool
			settings.CertFile, settings.KeyFile = cmp.Or(cert, settings.CertFile), cmp.Or(key, settings.KeyFile)
			if a.Config.RedisURL == "" {
				return errors.New("TACIT_REDIS_URL is not set")
			}
			listener, err := server.Listen(listen, settings)
			if err != nil {
				return err
			}
			defer listener.Close()
			broker, err := queue.Connect(ctx, a.Config.RedisURL)
			if err != nil {
				return err
			}
			defer broker.Close()
			if addr := a.Config.Metrics.Addr; addr != "" {
				stop, err := a.ServeMetrics(addr, broker)
				if err != nil {
					return err
				}
				defer stop()
			}
			a.Log.Info("serving the team", "addr", listener.Addr().String(), "tls", settings.CertFile != "", "version", build.Version())
			api := server.Server{Ledger: a.Ledger, Config: a.Config, Log: a.Log, Ring: a.Bell(broker).Ring, Slots: pool.NewCapacity(broker.Redis).Slots}
			return api.Serve(ctx, listener)
		}),
	}
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:8443", "listen at `HOST:PORT`; any host but loopback needs TLS")
	cmd.Flags().StringVar(&cert, "tls-cert", "", "the certificate's PEM `file`")
	cmd.Flags().StringVar(&key, "tls-key", "", "its key's PEM `file`")
	return cmd
}
