package repo_test

import (
	"crypto/rand"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
)

func startedRun(demand domain.Demand, tokens int) domain.Run {
	return domain.Run{
		ID: rand.Text(), PersonID: domain.Self, Purpose: domain.ForObserving, Demand: demand, Outcome: domain.RunStarted, Tokens: tokens,
	}
}

func TestRunKeepsUnknownUsageApartFromZero(t *testing.T) {
	repotest.Each(t, func(t *testing.T, ledger *repo.Ledger) {
		for _, usage := range []*domain.Usage{nil, {Input: 7, Output: 2}} {
			run := startedRun(domain.Background, 5)
			require.NoError(t, ledger.StartRun(t.Context(), run, 100))
			run.Usage, run.Outcome, run.Duration = usage, domain.RunOK, time.Second
			if usage != nil {
				run.Cost = new(0.25)
			}
			require.NoError(t, ledger.FinishRun(t.Context(), run))

			stored, err := ledger.Run(t.Context(), run.ID)
			require.NoError(t, err)
			assert.False(t, stored.StartedAt.IsZero())
			stored.StartedAt = run.StartedAt
			assert.Equal(t, run, stored)
		}
	})
}

func TestDailyTokensHoldUnderConcurrentWorkers(t *testing.T) {
	repotest.Each(t, func(t *testing.T, ledger *repo.Ledger) {
		noon := time.Date(2026, 5, 4, 12, 0, 0, 0, time.Local)
		ledger.Now = func() time.Time { return noon }
		var admitted atomic.Int32
		var workers sync.WaitGroup
		for range 12 {
			workers.Go(func() {
				if ledger.StartRun(t.Context(), startedRun(domain.Background, 100), 500) == nil {
					admitted.Add(1)
				}
			})
		}
		workers.Wait()
		assert.EqualValues(t, 5, admitted.Load())
	})
}

func TestDailyTokensEndWithTheLocalDay(t *testing.T) {
	repotest.Each(t, func(t *testing.T, ledger *repo.Ledger) {
		now := time.Date(2026, 5, 4, 22, 0, 0, 0, time.Local)
		ledger.Now = func() time.Time { return now }
		spend := func(demand domain.Demand) error {
			run := startedRun(demand, 500)
			if err := ledger.StartRun(t.Context(), run, 500); err != nil {
				return err
			}
			run.Outcome = domain.RunOK
			return ledger.FinishRun(t.Context(), run)
		}
		require.NoError(t, spend(domain.OldHistory))
		require.NoError(t, spend(domain.Background), "each demand counts apart")

		var hold *domain.HoldError
		require.ErrorAs(t, spend(domain.Background), &hold)
		assert.Equal(t, domain.HoldError{Reason: domain.BudgetSpent, After: 2 * time.Hour}, *hold)
		require.NoError(t, ledger.StartRun(t.Context(), startedRun(domain.OldHistory, 500), domain.Uncapped))
		require.NoError(t, spend(domain.UserAsked))

		now = now.Add(hold.After)
		require.NoError(t, spend(domain.Background))
	})
}

func TestDailyTokensLeaveOutADayThatHasNotCome(t *testing.T) {
	repotest.Each(t, func(t *testing.T, ledger *repo.Ledger) {
		pass := stopClock(ledger)
		require.NoError(t, ledger.StartRun(t.Context(), startedRun(domain.Background, 100), 100))
		pass(-30 * 24 * time.Hour)
		require.NoError(t, ledger.StartRun(t.Context(), startedRun(domain.Background, 100), 100))
		require.Error(t, ledger.StartRun(t.Context(), startedRun(domain.Background, 100), 100))
	})
}
