package daemon

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/app"
	"github.com/tacit-memory/tacit/internal/briefing"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/queue"
	"github.com/tacit-memory/tacit/internal/scheduler"
	"github.com/tacit-memory/tacit/internal/web"
	"github.com/tacit-memory/tacit/metrics"
	"github.com/tacit-memory/tacit/tasks"
)

// grace is short because a task that is cut off loses nothing, and a hook may be waiting for the next daemon.
const grace = 200 * time.Millisecond

// daemon is one run, under one configuration.
type daemon struct {
	options Options
	app     *app.App
	broker  *queue.Broker
	bell    tasks.Bell
	briefer *briefing.Briefer
	// page outlives the run, so that its address survives a reload.
	page *web.Server
	// group owns every goroutine of the run, and ctx ends them.
	group *errgroup.Group
	ctx   context.Context

	started     time.Time
	configStamp string
	ledgerFile  home.Held
	lastUsed    atomic.Int64

	leave  func(ending)
	ending ending
}

func run(parent context.Context, o Options, page *web.Server, log *slog.Logger) (ending, error) {
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	d := &daemon{options: o, page: page, started: time.Now(), configStamp: settingsStamp(o.Home), ending: ending{why: "signal"}}
	d.group, d.ctx = errgroup.WithContext(ctx)
	var once sync.Once
	d.leave = func(e ending) { once.Do(func() { d.ending = e; cancel() }) }
	d.touch()

	cfg, err := o.settings()
	if err != nil {
		return ending{}, err
	}
	if err := o.Home.LeaveTimeouts(cfg.Hook.Timeouts()); err != nil {
		log.Error("the hooks keep their earlier timeouts", "error", err)
	}
	if d.app, err = app.Open(ctx, o.Home, cfg, log); err != nil {
		return ending{}, err
	}
	defer d.app.Close()
	if cfg.DatabaseURL == "" {
		d.ledgerFile = home.Hold(o.Home.Ledger())
	}
	d.briefer = d.app.Briefer()
	if d.broker, err = d.openBroker(); err != nil {
		return ending{}, err
	}
	defer d.broker.Close()
	d.bell = d.app.Bell(d.broker)
	defer d.serveMetrics()()

	if err = errors.Join(d.listen(home.HookSocket, d.serveHook), d.listen(home.ControlSocket, d.controlServer())); err != nil {
		cancel()
	} else {
		o.Home.Launched()
		log.Info("daemon started", "pid", os.Getpid(), "model", cfg.LLM.Configured())
		d.group.Go(d.work)
		d.group.Go(d.hostPage)
	}
	err = errors.Join(err, d.group.Wait())
	return d.ending, err
}

func (d *daemon) openBroker() (*queue.Broker, error) {
	if d.app.Config.RedisURL != "" {
		return queue.Open(d.app.Config.RedisURL)
	}
	listener, err := d.options.Home.Listen(home.QueueSocket)
	if err != nil {
		return nil, err
	}
	return queue.Embed(d.ctx, listener)
}

// serveMetrics opens a port only if the settings name one. A port that is taken is no reason to stop capturing.
func (d *daemon) serveMetrics() (stop func()) {
	if addr := d.app.Config.Metrics.Addr; addr != "" {
		stop, err := d.app.ServeMetrics(addr, d.broker, metrics.Worker, metrics.Scheduler)
		if err == nil {
			return stop
		}
		d.app.Log.Error("the daemon runs without metrics", "error", err)
	}
	return func() {}
}

func (d *daemon) work() error {
	var err error
	if d.app.Config.RedisURL == "" { // the last daemon took its broker with it
		err = d.app.Ledger.ForgetQueue(d.ctx)
	}
	if err = errors.Join(err, d.app.Wake(d.ctx)); err != nil && d.ctx.Err() == nil {
		d.app.Log.Error("earlier work resumes late", "error", err)
	}
	watch, ready := d.watchRedis()
	d.group.Go(func() error {
		scheduler.Run(d.ctx, d.app.Log, append(d.app.Chores(d.broker), watch,
			scheduler.Chore{Name: "refresh indexes", Every: 5 * time.Second, Do: d.app.Library.Refresh},
			scheduler.Chore{Name: "warm indexes", Every: time.Second, Do: d.app.Warm},
			scheduler.Chore{Name: "follow the team", Every: time.Second, Do: d.app.Exchange.Follower(d.bell)},
			scheduler.Chore{Name: "return memory", Every: restAfter, Do: d.memoryReturner()},
			scheduler.Chore{Name: "consider leaving", Every: time.Second, Do: d.considerLeaving},
		))
		return nil
	})
	select {
	case <-ready:
	case <-d.ctx.Done():
		return nil
	}
	// A slot for every place in each queue's window: slow model calls never keep a transcript from being read.
	return d.app.Work(d.ctx, d.broker, d.app.Config.Worker.Concurrency*len(domain.Queues()), grace)
}

// listen serves each connection to a socket in a goroutine of its own until the run ends.
func (d *daemon) listen(socket home.Socket, serve func(net.Conn)) error {
	listener, err := d.options.Home.Listen(socket)
	if err != nil {
		return err
	}
	context.AfterFunc(d.ctx, func() { listener.Close() })
	d.group.Go(func() error {
		for conn := range home.Connections(listener) {
			d.group.Go(func() error {
				defer conn.Close()
				defer context.AfterFunc(d.ctx, func() { _ = conn.SetDeadline(time.Now().Add(grace)) })()
				serve(conn)
				return nil
			})
		}
		return nil
	})
	return nil
}
