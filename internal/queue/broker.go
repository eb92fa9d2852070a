// Package queue provides the broker that asynq runs on, embedded or a Redis server, and the worker that serves it.
package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"golang.org/x/mod/semver"
)

const (
	redisPoll = 50 * time.Millisecond
	// oldestRedis has ZRANGE BYSCORE, which asynq needs but does not check for.
	oldestRedis = "6.2"
)

// Broker holds the queues.
type Broker struct {
	// Redis is shared by all users of the broker, and closed with it.
	Redis *redis.Client
	// poll is how long a worker sleeps when every queue is empty.
	poll     time.Duration
	embedded *embedded
}

// Connect is Open for a server that must be there already.
func Connect(ctx context.Context, address string) (*Broker, error) {
	b, err := Open(address)
	if err != nil {
		return nil, err
	}
	if err := b.Check(ctx); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Open returns the broker at a redis:// or rediss:// address, without reaching it yet.
func Open(address string) (*Broker, error) {
	logging.Disable() // failures come back as errors
	// go-redis parses the address, because asynq's parser drops the user name.
	options, err := redis.ParseURL(address)
	if err != nil {
		return nil, errors.New("the Redis URL is malformed: write it as redis://[user:password@]host:port/db") // the cause would show its password
	}
	options.ContextTimeoutEnabled = true
	return &Broker{Redis: redis.NewClient(options), poll: redisPoll}, nil
}

// Check reports whether the server answers and is new enough.
func (b *Broker) Check(ctx context.Context) error {
	if b.embedded != nil {
		return nil
	}
	info, err := b.Redis.InfoMap(ctx, "server").Result()
	if version := info["Server"]["redis_version"]; err == nil && semver.Compare("v"+version, "v"+oldestRedis) < 0 {
		err = fmt.Errorf("version %s is older than %s", version, oldestRedis)
	}
	if err != nil {
		return fmt.Errorf("connect to Redis at %s: %w", b.Redis.Options().Addr, err)
	}
	return nil
}

// Close releases the broker, and ends it if it is embedded.
func (b *Broker) Close() error {
	err := b.Redis.Close()
	if b.embedded != nil {
		b.embedded.close()
	}
	return err
}
