// Package daemon is `tacit serve`: one process for each home that answers hooks and commands,
// and runs the broker, the worker and the scheduler.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"gopkg.in/natefinch/lumberjack.v2"

	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/web"
)

const (
	logMegabytes = 5 // in the log, and as much in the one before it
	// lockPatience is how long a daemon waits for one that is leaving.
	lockPatience = 15 * time.Second
	lockRetry    = 10 * time.Millisecond
	// leastThreads lets the system schedule a hook's answer, which it does at once. Go would line it up behind busy workers.
	leastThreads = 6
)

// ErrRunning means that the home has its daemon already.
var ErrRunning = errors.New("the daemon is already running; `tacit stop` ends it")

// Options say how the daemon was started.
type Options struct {
	home.Launcher
	// Detached says that nobody watches it, so it leaves when idle.
	Detached bool
	// Console gets a copy of the log.
	Console io.Writer

	lock home.Held
}

// Serve runs the daemon until ctx ends, it is stopped, or it leaves by itself.
func Serve(ctx context.Context, o Options) error {
	if err := o.Home.Create(); err != nil {
		return err
	}
	lock, err := acquire(ctx, o.Home)
	if err != nil {
		return err
	}
	defer lock.Close()
	o.lock = home.Hold(o.Home.Lock())
	file := &lumberjack.Logger{Filename: o.Home.Log(), MaxSize: logMegabytes, MaxBackups: 1}
	defer file.Close()
	log := slog.New(slog.NewJSONHandler(io.MultiWriter(file, o.Console), nil))

	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), leastThreads))
	defer runtime.KeepAlive(headroom())
	page := web.NewServer()
	defer page.Close()

	end := ending{reload: true}
	for end.reload && err == nil {
		end, err = run(ctx, o, page, log)
	}
	if err != nil {
		log.Error("the daemon cannot run", "error", err)
		_ = os.WriteFile(o.Home.Fault(), []byte(err.Error()), 0o600) // for whoever started it
		return err
	}
	log.Info("daemon stopped", "why", end.why)
	if end.successor.Path == "" {
		return nil
	}
	o.Program = end.successor
	return o.Launch()
}

func pidFile(dir home.Dir) string { return dir.Join("daemon.pid") }

// acquire takes the home's lock. It waits for a daemon that is starting or leaving to show which it is.
func acquire(ctx context.Context, dir home.Dir) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	lock := flock.New(dir.Lock())
	for {
		locked, err := lock.TryLock()
		if err != nil {
			return nil, fmt.Errorf("lock %s: %w", dir.Lock(), err)
		}
		if locked {
			_ = os.WriteFile(pidFile(dir), []byte(strconv.Itoa(os.Getpid())), 0o600) // only `tacit stop` of a hung daemon needs it
			return lock, nil
		}
		if conn, err := dir.Dial(ctx, home.ControlSocket); err == nil {
			conn.Close()
			dir.Launched()
			return nil, ErrRunning
		}
		select {
		case <-ctx.Done():
			return nil, ErrRunning
		case <-time.After(lockRetry):
		}
	}
}

// settings loads the daemon's configuration. One daemon serves every project, so once
// config.toml names a model, the shell whose hook happened to start it has no say.
func (o Options) settings() (config.Config, error) {
	if o.FromHook {
		if cfg, err := config.Load(o.Home.Config(), nil); err != nil || cfg.LLM.Configured() {
			return cfg, err
		}
	}
	return config.Load(o.Home.Config(), o.Env)
}
