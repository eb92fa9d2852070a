package queue

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/alicebob/miniredis/v2/server"
	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/home"
)

// idlePoll bounds the wait for news that no push announces, such as a queue being resumed.
const idlePoll = 5 * time.Second

// embedded is miniredis in this process, with no port.
type embedded struct {
	mini     *miniredis.Miniredis
	listener net.Listener
	pushed   chan struct{}
	pushes   atomic.Int64
	stop     context.CancelFunc
	running  sync.WaitGroup
}

// Embed starts a broker inside this process, which other processes reach through listener.
// Nothing in it survives the process. It stops waiting for tasks when ctx ends.
func Embed(ctx context.Context, listener net.Listener) (*Broker, error) {
	logging.Disable() // failures come back as errors
	ctx, stop := context.WithCancel(ctx)
	e := &embedded{mini: miniredis.NewMiniRedis(), listener: listener, pushed: make(chan struct{}, 1), stop: stop}
	first, err := e.mini.Dial() // starts the server
	if err != nil {
		stop()
		return nil, fmt.Errorf("start the broker: %w", err)
	}
	first.Close()
	e.mini.Server().SetPreHook(e.notePush)
	e.running.Go(e.accept)
	e.running.Go(func() { e.keepTime(ctx) })

	client := redis.NewClient(&redis.Options{
		Addr:     "embedded", // only shown, by asynqmon
		Dialer:   func(context.Context, string, string) (net.Conn, error) { return e.mini.Dial() },
		Protocol: 2, DisableIdentity: true,
	})
	client.AddHook(longPoll{e, ctx.Done()})
	return &Broker{Redis: client, poll: time.Millisecond, embedded: e}, nil
}

// Worn reports whether the broker is embedded and worth replacing: miniredis keeps a counter for every task that it has ever held.
func (b *Broker) Worn() bool {
	const tasks = 50_000 // about 7 MB
	return b.embedded != nil && b.embedded.pushes.Load() > tasks
}

func (e *embedded) accept() {
	for conn := range home.Connections(e.listener) {
		e.mini.Server().ServeConn(conn)
	}
}

// keepTime lets keys expire: left alone, miniredis's clock stands still.
func (e *embedded) keepTime(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(idlePoll):
			e.mini.FastForward(idlePoll)
		}
	}
}

func (e *embedded) notePush(_ *server.Peer, command string, _ ...string) (handled bool) {
	if command == "LPUSH" || command == "RPUSH" {
		e.pushes.Add(1)
		select {
		case e.pushed <- struct{}{}:
		default:
		}
	}
	return false
}

func (e *embedded) close() {
	e.stop()
	e.listener.Close()
	e.running.Wait()
	e.mini.Close()
}

// longPoll turns asynq's polling into waiting. Each poll costs miniredis a new Lua state, so
// polling fast would burn CPU and polling slowly would delay every task. Instead an empty queue
// is answered without Lua, and the last queue's answer is held back until a task is pushed.
type longPoll struct {
	*embedded
	done <-chan struct{}
}

func (longPoll) DialHook(next redis.DialHook) redis.DialHook { return next }

func (longPoll) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (p longPoll) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		pending, dequeues := dequeueKey(cmd)
		if !dequeues {
			return next(ctx, cmd)
		}
		err := error(redis.Nil)
		if p.mini.Exists(pending) {
			err = next(ctx, cmd)
		}
		if errors.Is(err, redis.Nil) && strings.Contains(pending, string(domain.QueueHistory)) {
			select {
			case <-p.pushed:
			case <-p.done:
			case <-time.After(idlePoll):
			}
		}
		return err
	}
}

// dequeueKey knows asynq's dequeue script by its first two keys, and returns the list that it pops.
func dequeueKey(cmd redis.Cmder) (string, bool) {
	args := cmd.Args()
	if cmd.Name() != "evalsha" || len(args) < 5 {
		return "", false
	}
	first, _ := args[3].(string)
	second, _ := args[4].(string)
	return first, strings.HasSuffix(first, ":pending") && strings.HasSuffix(second, ":paused")
}
