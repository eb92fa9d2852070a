package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/build"
	"github.com/tacit-memory/tacit/internal/queue"
	"github.com/tacit-memory/tacit/metrics"
	"github.com/tacit-memory/tacit/tasks"
)

// Monitor returns what gives the health checks and the daily figures.
func (a *App) Monitor() metrics.Monitor {
	return metrics.Monitor{
		Ledger: a.Ledger, Rules: a.Config.Health.Rules(), Now: a.Ledger.Now,
		Caps: domain.DailyUse{Tokens: a.Config.Budget.DailyTokens, Analyses: a.Config.Steering.DailyAnalyses},
	}
}

// Endpoint returns the handler of /metrics, /healthz and /readyz for a process that plays roles.
func (a *App) Endpoint(broker *queue.Broker, roles ...metrics.Role) http.Handler {
	return metrics.Endpoint{
		Monitor: a.Monitor(), Timings: a.Timings, Version: build.Version(), Roles: roles,
		PingLedger: a.Ledger.Ping, PingQueue: func(ctx context.Context) error { return broker.Redis.Ping(ctx).Err() },
	}.Handler()
}

// ServeMetrics serves Endpoint at addr until stop is called.
func (a *App) ServeMetrics(addr string, broker *queue.Broker, roles ...metrics.Role) (stop func(), err error) {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("serve metrics: %w", err)
	}
	a.Log.Info("serving metrics", "addr", listener.Addr().String())
	server := &http.Server{Handler: a.Endpoint(broker, roles...), ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute}
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			a.Log.Error("metrics are no longer served", "error", err)
		}
	}()
	return func() {
		server.Close()
		<-done
	}, nil
}

func (a *App) timed(handler tasks.Handler) tasks.Handler {
	return func(ctx context.Context, job domain.Job) error {
		defer a.Timings.Task(job.Queue, time.Now())
		return handler(ctx, job)
	}
}
