package repo_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
)

func observeJob(subject string) domain.Job {
	return domain.NewJob(domain.JobObserve, subject, domain.Self, domain.QueueLive)
}

// stopClock returns a function that moves the ledger's clock.
func stopClock(l *repo.Ledger) func(time.Duration) {
	now := march(1)
	l.Now = func() time.Time { return now }
	return func(d time.Duration) { now = now.Add(d) }
}

func tryClaim(t *testing.T, l *repo.Ledger, subject string, want bool) domain.Job {
	t.Helper()
	job, claimed, err := l.Claim(t.Context(), observeJob(subject).JobKey, time.Minute)
	require.NoError(t, err)
	require.Equal(t, want, claimed)
	return job
}

func mustFinish(t *testing.T, l *repo.Ledger, job domain.Job, result error) {
	t.Helper()
	_, err := l.Finish(t.Context(), job, result)
	require.NoError(t, err)
}

func TestJobs_WorkThatArrivesMidRunIsKept(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		require.NoError(t, l.MakeDue(t.Context(), observeJob("a")))
		running := tryClaim(t, l, "a", true)
		require.NoError(t, l.MakeDue(t.Context(), observeJob("a")))
		tryClaim(t, l, "a", false)
		mustFinish(t, l, running, nil)
		mustFinish(t, l, tryClaim(t, l, "a", true), nil)
		tryClaim(t, l, "a", false)
	})
}

func TestJobs_AWorkerPastItsLeaseCannotSettle(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		pass := stopClock(l)
		require.NoError(t, l.MakeDue(t.Context(), observeJob("a")))
		slow := tryClaim(t, l, "a", true)
		pass(2 * time.Minute)
		tryClaim(t, l, "a", true)
		mustFinish(t, l, slow, nil)
		backlog, err := l.Backlog(t.Context())
		require.NoError(t, err)
		require.Len(t, backlog, 1)
	})
}

func TestJobs_AHeldJobKeepsItsDelayUntilWoken(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		stopClock(l)
		require.NoError(t, l.MakeDue(t.Context(), observeJob("a")))
		mustFinish(t, l, tryClaim(t, l, "a", true), &domain.HoldError{Reason: domain.TurnFailed, After: time.Hour})
		require.NoError(t, l.MakeDue(t.Context(), observeJob("a")))
		require.NoError(t, l.Hurry(t.Context(), domain.Self))
		tryClaim(t, l, "a", false)

		backlog, err := l.Backlog(t.Context())
		require.NoError(t, err)
		require.Equal(t, domain.TurnFailed, backlog[0].Reason)
		require.True(t, backlog[0].DueAt.Equal(march(1).Add(time.Hour)))
		require.NoError(t, l.Wake(t.Context(), true))
		tryClaim(t, l, "a", true)
	})
}

func TestRing_KeepsToTheWindowAndRingsAgainForALostTask(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		pass := stopClock(l)
		ring := func() int {
			jobs, err := l.Ring(t.Context(), "", 3)
			require.NoError(t, err)
			return len(jobs)
		}
		for i := range 10 {
			require.NoError(t, l.MakeDue(t.Context(), observeJob(strconv.Itoa(i))))
		}
		require.Equal(t, 3, ring())
		require.Equal(t, 0, ring())
		mustFinish(t, l, tryClaim(t, l, "0", true), nil)
		require.Equal(t, 1, ring())
		tryClaim(t, l, "1", true)
		pass(10 * time.Second)
		require.Equal(t, 2, ring(), "the running job is not rung")
	})
}

func TestMakeDue_HistoryNeverHoldsUpLiveWork(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		live, old := observeJob("c"), observeJob("c")
		old.Queue = domain.QueueHistory
		queueAfter := func(jobs ...domain.Job) domain.Queue {
			require.NoError(t, l.MakeDue(t.Context(), jobs...))
			backlog, err := l.Backlog(t.Context())
			require.NoError(t, err)
			return backlog[0].Queue
		}
		require.Equal(t, domain.QueueLive, queueAfter(old, live, old))
		tryClaim(t, l, "c", true)
		require.Equal(t, domain.QueueHistory, queueAfter(old), "the live work has had its run")
		require.Equal(t, domain.QueueLive, queueAfter(live, old))
	})
}

func TestJobs_AreRungAgainAfterTheClockIsSetBack(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		pass := stopClock(l)
		rung := func() int {
			jobs, err := l.Ring(t.Context(), domain.Self, 4)
			require.NoError(t, err)
			return len(jobs)
		}
		require.NoError(t, l.MakeDue(t.Context(), observeJob("a")))
		require.Equal(t, 1, rung())
		pass(-8 * time.Hour)
		tryClaim(t, l, "a", false)
		require.NoError(t, l.Hurry(t.Context(), domain.Self))
		require.Equal(t, []int{1, 0}, []int{rung(), rung()})
	})
}
