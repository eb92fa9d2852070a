package pool_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/queue"
	"github.com/tacit-memory/tacit/internal/team/pool"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
	"github.com/tacit-memory/tacit/test/harness"
)

func setUp(t *testing.T) (*repo.Ledger, config.Config) {
	ledger, cfg := repotest.Postgres(t), config.Default()
	cfg.RedisURL = harness.NewRedis(t).URL
	for _, name := range []string{"ada", "bo"} {
		require.NoError(t, ledger.AddMember(t.Context(), name, name))
	}
	return ledger, cfg
}

func newGate(t *testing.T, ledger *repo.Ledger, cfg config.Config) *pool.Gate {
	broker, err := queue.Open(cfg.RedisURL)
	require.NoError(t, err)
	t.Cleanup(func() { broker.Close() })
	return pool.NewGate(ledger, broker.Redis, cfg.Pool)
}

// call makes one call of 100 tokens for a member who may use dailyTokens.
func call(ctx context.Context, gate *pool.Gate, name string, demand domain.Demand, dailyTokens int, during func()) error {
	run := domain.Run{ID: rand.Text(), PersonID: domain.MemberID(name), Demand: demand, Outcome: domain.RunStarted, Tokens: 100}
	if err := gate.StartRun(ctx, run, dailyTokens); err != nil {
		return err
	}
	during()
	run.Outcome = domain.RunOK
	return gate.FinishRun(ctx, run)
}

func TestTheCapOnCallsHoldsAcrossWorkers(t *testing.T) {
	ledger, cfg := setUp(t)
	cfg.Pool.ModelCalls = 3
	var flying atomic.Int32
	var calls sync.WaitGroup
	full := make(chan struct{})
	fill := sync.OnceFunc(func() { close(full) })
	for range 4 {
		gate := newGate(t, ledger, cfg)
		for range 5 {
			calls.Go(func() {
				assert.NoError(t, call(t.Context(), gate, "ada", domain.Background, 1e6, func() {
					defer flying.Add(-1)
					if now := flying.Add(1); assert.LessOrEqual(t, now, int32(3)) && now == 3 {
						fill()
					}
					<-full // the cap is reached, too
					time.Sleep(20 * time.Millisecond)
				}))
			})
		}
	}
	calls.Wait()
}

func TestBudgets(t *testing.T) {
	ledger, cfg := setUp(t)
	now := time.Date(2027, 3, 1, 14, 30, 0, 0, time.UTC) // half an hour to midnight in Tokyo
	ledger.Now = func() time.Time { return now }
	require.NoError(t, ledger.SetTimezone(t.Context(), domain.MemberID("ada"), "Asia/Tokyo"))
	require.NoError(t, ledger.SetTimezone(t.Context(), domain.MemberID("bo"), "America/New_York"))
	cfg.Pool.DailyTokens, cfg.Pool.AskedTokens = 300, 100
	gates := []*pool.Gate{newGate(t, ledger, cfg), newGate(t, ledger, cfg)}
	for i, step := range []struct {
		name   string
		demand domain.Demand
		later  time.Duration
		waits  time.Duration
		own    int
	}{
		{name: "ada", own: 100},
		{name: "ada", own: 100, waits: 30 * time.Minute},
		{name: "bo", own: 100},
		{name: "bo", own: 100, later: time.Hour, waits: 13*time.Hour + 30*time.Minute},
		{name: "ada", own: 100}, // her next day has begun
		{name: "bo", own: 1000, waits: 8*time.Hour + 30*time.Minute}, // now it is the team's that is spent
		{name: "bo", demand: domain.UserAsked},
		{name: "bo", demand: domain.UserAsked, waits: 13*time.Hour + 30*time.Minute},
		{name: "ada", demand: domain.UserAsked},
		{name: "bo", demand: domain.OldHistory},
		{name: "bo", demand: domain.OldHistory},
		{name: "bo", demand: domain.OldHistory},
		{name: "ada", demand: domain.OldHistory, waits: 8*time.Hour + 30*time.Minute},
	} {
		now = now.Add(step.later)
		err := call(t.Context(), gates[i%2], step.name, cmp.Or(step.demand, domain.Background), cmp.Or(step.own, domain.Uncapped), func() {})
		if step.waits == 0 {
			require.NoError(t, err, fmt.Sprint("step ", i))
			continue
		}
		var held *domain.HoldError
		require.ErrorAs(t, err, &held, fmt.Sprint("step ", i))
		require.Equal(t, domain.HoldError{Reason: domain.BudgetSpent, After: step.waits}, *held)
	}
}
