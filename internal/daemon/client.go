package daemon

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/rpc"
	"os"
	"strconv"
	"time"

	"github.com/gofrs/flock"

	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/recall"
)

const (
	startPatience  = 30 * time.Second
	answerPatience = 5 * time.Second
	// callTries lets a call outlive a daemon that reloads, gives way or is killed.
	callTries = 5
)

// Errors of the calls that start no daemon.
var (
	ErrNotRunning = errors.New("the daemon is not running")
	ErrHung       = errors.New("the daemon does not answer; `tacit stop` ends it")
)

// Client reaches the daemon for a command, and starts it when need be. It holds no connection between calls.
type Client struct {
	home.Launcher
	// HasModel says that the command's settings name a model.
	HasModel bool
}

// Search asks the daemon's index.
func (c Client) Search(ctx context.Context, q recall.Query) (hits []recall.Hit, err error) {
	err = c.call(ctx, "Search", q, &hits)
	return hits, err
}

// call runs a method of Control on a daemon that suits the command. Every such method may run twice.
func (c Client) call(ctx context.Context, method string, args, reply any) (err error) {
	for range callTries {
		var again bool
		if again, err = c.try(ctx, method, args, reply); !again || ctx.Err() != nil {
			break
		}
		time.Sleep(lockRetry)
	}
	return err
}

func (c Client) try(ctx context.Context, method string, args, reply any) (again bool, err error) {
	starting, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	conn, err := c.Await(starting, home.ControlSocket)
	if err != nil {
		return false, err
	}
	s := newSession(conn)
	defer s.Close()
	if err := c.greet(starting, s); err != nil {
		return !errors.Is(err, ErrHung), err
	}
	err = s.call(ctx, method, args, reply)
	return err != nil && c.greet(ctx, s) != nil, err // a daemon that stays means its refusal
}

// greet fails unless the daemon stays.
func (c Client) greet(ctx context.Context, s session) error {
	var stays bool
	if err := s.call(ctx, "Hello", Caller{Program: c.Program, HasModel: c.HasModel}, &stays); err != nil || !stays {
		return errors.Join(errors.New("the daemon went away"), err)
	}
	return nil
}

type session struct{ *rpc.Client }

func newSession(conn net.Conn) session { return session{rpc.NewClient(conn)} }

func (s session) call(ctx context.Context, method string, args, reply any) error {
	select {
	case call := <-s.Go("Control."+method, args, reply, nil).Done:
		return call.Error
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return ErrHung
		}
		return ctx.Err()
	}
}

// visit calls the daemon only if it is running.
func visit(ctx context.Context, dir home.Dir, method string, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, answerPatience)
	defer cancel()
	conn, err := dir.Dial(ctx, home.ControlSocket)
	if err != nil {
		return ErrNotRunning
	}
	s := newSession(conn)
	defer s.Close()
	return s.call(ctx, method, None{}, reply)
}

// Describe returns the Info of a home's daemon, or ErrNotRunning.
func Describe(ctx context.Context, dir home.Dir) (info Info, err error) {
	err = visit(ctx, dir, "Info", &info)
	return info, err
}

// Stop ends a home's daemon and waits until it has gone. One that hangs is killed, which loses nothing.
func Stop(ctx context.Context, dir home.Dir) (wasRunning bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, answerPatience)
	defer cancel()
	for held(dir) || dir.Launching() {
		// Ask again and again, since a daemon that is starting cannot hear yet.
		err := visit(ctx, dir, "Stop", &None{})
		wasRunning = wasRunning || !errors.Is(err, ErrNotRunning)
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return true, kill(dir)
		} else if ctx.Err() != nil {
			return wasRunning, ctx.Err()
		}
		time.Sleep(lockRetry)
	}
	return wasRunning, nil
}

// held reports whether a process holds the home's lock.
func held(dir home.Dir) bool {
	lock := flock.New(dir.Lock())
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func kill(dir home.Dir) error {
	if !held(dir) {
		return nil
	}
	text, _ := os.ReadFile(pidFile(dir))
	pid, err := strconv.Atoi(string(text))
	if err != nil || pid <= 0 {
		return fmt.Errorf("the daemon does not stop; end the process that holds %s", dir.Lock())
	}
	process, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	return process.Kill()
}
