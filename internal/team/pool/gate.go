package pool

import (
	"context"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/repo"
)

const (
	// A place in line lapses unless it is renewed, so a worker that dies holds none for long.
	placeLease = 8 * time.Second
	renewEvery = 2 * time.Second
	askEvery   = 25 * time.Millisecond
	// ample is more tokens than any pool uses in a second. With that many left, a sum that is a second old will do.
	ample = 5_000_000

	lineKey, leasesKey, ticketKey = "tacit:{calls}:line", "tacit:{calls}:leases", "tacit:{calls}:ticket"
)

// standInLine adds the run ARGV[1] to the line, or renews its place for ARGV[2] seconds, and returns how many are ahead.
const standInLine = `
local now = tonumber(redis.call('TIME')[1])
for _, lapsed in ipairs(redis.call('ZRANGEBYSCORE', KEYS[2], 0, now)) do
	redis.call('ZREM', KEYS[1], lapsed)
	redis.call('ZREM', KEYS[2], lapsed)
end
if redis.call('ZADD', KEYS[2], now + ARGV[2], ARGV[1]) == 1 then
	redis.call('ZADD', KEYS[1], redis.call('INCR', KEYS[3]), ARGV[1])
end
return redis.call('ZRANK', KEYS[1], ARGV[1])`

// Gate is the llm.Ledger of a worker. Besides each person's budget it holds every call to the
// team's, and to the cap on calls in flight, for which they wait in the order in which they came.
type Gate struct {
	ledger *repo.Ledger
	limits config.Pool
	redis  *redis.Client
	script *redis.Script
	// places holds, by run, what gives up its place in line.
	places sync.Map

	mu   sync.Mutex
	sums map[domain.Demand]sum
}

// sum is the team's spending as it stood at a time.
type sum struct {
	domain.Spending
	at time.Time
}

// NewGate returns a gate whose line is kept in client's Redis.
func NewGate(ledger *repo.Ledger, client *redis.Client, limits config.Pool) *Gate {
	return &Gate{ledger: ledger, limits: limits, script: redis.NewScript(standInLine), redis: client, sums: map[domain.Demand]sum{}}
}

// StartRun implements llm.Ledger.
func (g *Gate) StartRun(ctx context.Context, run domain.Run, dailyTokens int) error {
	leave, err := g.takePlace(ctx, run.ID)
	if err != nil {
		return err
	}
	if run.Demand == domain.UserAsked { // on a laptop the key is the user's own; here it is the team's
		dailyTokens = g.limits.AskedTokens
	}
	if err = g.admit(ctx, run.Demand); err == nil {
		err = g.ledger.StartRun(ctx, run, dailyTokens)
	}
	if err != nil {
		leave()
		return err
	}
	g.places.Store(run.ID, leave)
	return nil
}

// FinishRun implements llm.Ledger.
func (g *Gate) FinishRun(ctx context.Context, run domain.Run) error {
	if leave, ok := g.places.LoadAndDelete(run.ID); ok {
		defer leave.(func())()
	}
	return g.ledger.FinishRun(ctx, run)
}

func (g *Gate) admit(ctx context.Context, demand domain.Demand) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if last := g.sums[demand]; time.Since(last.at) > time.Second || g.limits.DailyTokens-last.Settled-last.InFlight < ample {
		spent, err := g.ledger.TeamSpending(ctx, demand)
		if err != nil {
			return err
		}
		g.sums[demand] = sum{spent, time.Now()}
	}
	return g.sums[demand].Admit(g.limits.DailyTokens)
}

// takePlace returns once the run is among the first in line, and keeps it there until leave is called.
func (g *Gate) takePlace(ctx context.Context, runID string) (leave func(), err error) {
	stand := func(ctx context.Context) (int, error) {
		return g.script.Run(ctx, g.redis, []string{lineKey, leasesKey, ticketKey}, runID, placeLease.Seconds()).Int()
	}
	holding, release := context.WithCancel(context.WithoutCancel(ctx))
	var renewing sync.WaitGroup
	leave = func() {
		release()
		renewing.Wait()
		_, _ = g.redis.TxPipelined(context.WithoutCancel(ctx), func(tx redis.Pipeliner) error { // else the place lapses
			tx.ZRem(ctx, lineKey, runID)
			return tx.ZRem(ctx, leasesKey, runID).Err()
		})
	}
	for {
		ahead, err := stand(ctx)
		if err != nil {
			leave()
			return nil, err
		}
		if ahead < g.limits.ModelCalls {
			break
		}
		time.Sleep(askEvery)
	}
	renewing.Go(func() {
		for {
			select {
			case <-holding.Done():
				return
			case <-time.After(renewEvery):
				_, _ = stand(holding) // the call is under way, whatever the answer
			}
		}
	})
	return leave, nil
}
