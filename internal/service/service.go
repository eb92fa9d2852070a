// Package service is what tacit-worker and tacit-scheduler share: flags, settings, logs and the metrics port.
package service

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/app"
	"github.com/tacit-memory/tacit/internal/build"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/queue"
	"github.com/tacit-memory/tacit/metrics"
)

// systemHome stands in for the home of a service that has none. It is only read.
const systemHome home.Dir = "/etc/tacit"

const settingsHelp = `

Settings come from config.toml in TACIT_HOME (/etc/tacit without a home) and from the environment:
  TACIT_REDIS_URL      redis://[user:password@]host:port/db, or rediss:// for TLS
  TACIT_DATABASE_URL   postgres://user:password@host/database; without it, the SQLite ledger in TACIT_HOME
  TACIT_METRICS_ADDR   as --metrics-addr`

// Program is a long-running process on a ledger and a Redis server.
type Program struct {
	name, about string
	role        metrics.Role
	// metricsAddr is used when no setting names one.
	metricsAddr string
	serve       func(context.Context, *app.App, *queue.Broker) error
}

// Run runs the program until ctx ends, and returns its exit status. The log goes to stderr as JSON.
func (p Program) Run(ctx context.Context, args []string, env home.Env, stdout, stderr io.Writer) int {
	log := slog.New(slog.NewJSONHandler(stderr, nil)).With("service", p.name)
	slog.SetDefault(log) // so that a library's lines are JSON too
	var metricsAddr string
	cmd := &cobra.Command{
		Use: p.name, Long: p.about + settingsHelp, Version: build.Version(),
		Args: cobra.NoArgs, SilenceUsage: true, SilenceErrors: true,
		RunE: func(*cobra.Command, []string) error {
			dir, cfg, err := settings(env)
			if err != nil {
				return err
			}
			cfg.Metrics.Addr = cmp.Or(metricsAddr, cfg.Metrics.Addr)
			return p.run(ctx, dir, cfg, log)
		},
	}
	cmd.Flags().StringVar(&metricsAddr, "metrics-addr", "",
		"serve /metrics, /healthz and /readyz at `HOST:PORT` (default "+p.metricsAddr+", or a free port if that is taken)")
	cmd.SetArgs(args)
	cmd.SetOut(stdout)
	if err := cmd.Execute(); err != nil && (ctx.Err() == nil || !errors.Is(err, context.Canceled)) {
		log.Error("the service cannot run", "error", err)
		return 1
	}
	return 0
}

// CollectSeldom trades memory for processor time. A server's process holds a few
// megabytes, so at Go's default it would spend much of its time collecting garbage.
func CollectSeldom() { debug.SetGCPercent(400) }

// Home returns the folder that holds a service's settings.
func Home(env home.Env) home.Dir {
	if dir, err := home.Find(env); err == nil {
		return dir
	}
	return systemHome
}

func settings(env home.Env) (home.Dir, config.Config, error) {
	dir := Home(env)
	cfg, err := config.Load(dir.Config(), env)
	switch {
	case err != nil:
	case cfg.RedisURL == "":
		err = errors.New("TACIT_REDIS_URL is not set; without a Redis server, `tacit serve` does this work")
	case cfg.DatabaseURL == "" && dir == systemHome:
		err = errors.New("there is no ledger: set TACIT_DATABASE_URL, or TACIT_HOME for SQLite")
	}
	return dir, cfg, err
}

func (p Program) run(ctx context.Context, dir home.Dir, cfg config.Config, log *slog.Logger) error {
	CollectSeldom()
	broker, err := queue.Connect(ctx, cfg.RedisURL)
	if err != nil {
		return err
	}
	defer broker.Close()
	a, err := app.Open(ctx, dir, cfg, log)
	if err != nil {
		return err
	}
	defer a.Close()
	stop, err := a.ServeMetrics(cmp.Or(cfg.Metrics.Addr, p.metricsAddr), broker, p.role)
	if err != nil && cfg.Metrics.Addr == "" { // a second one on this host
		stop, err = a.ServeMetrics("127.0.0.1:0", broker, p.role)
	}
	if err != nil {
		return err
	}
	defer stop()
	log.Info("service started", "pid", os.Getpid(), "version", build.Version(), "model", cfg.LLM.Configured())
	defer log.Info("service stopped")
	return p.serve(ctx, a, broker)
}
