package metrics_test

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/metrics"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
)

// world writes a ledger as Tacit's own work does, at a time that the test sets.
type world struct {
	*testing.T
	metrics.Monitor
	ledger *repo.Ledger
	now    time.Time
}

func inEachLedger(t *testing.T, test func(*world)) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		berlin, err := time.LoadLocation("Europe/Berlin")
		require.NoError(t, err)
		w := &world{T: t, ledger: l, now: time.Date(2026, time.March, 30, 12, 0, 0, 0, berlin)} // the day after the clocks changed
		l.Now = func() time.Time { return w.now }
		w.Monitor = metrics.Monitor{Ledger: l, Rules: config.Default().Health.Rules(), Caps: domain.DailyUse{Tokens: 1000, Analyses: 30}, Now: l.Now}
		require.NoError(t, l.TouchConversation(t.Context(), domain.Conversation{ID: "c", PersonID: domain.Self}))
		test(w)
	})
}

func (w *world) attempts(n int, a domain.Attempt) {
	for range n {
		a.ID, a.StartedAt = rand.Text(), w.now
		require.NoError(w, w.ledger.EndAttempt(w.Context(), domain.Batch{ID: "b", ConversationID: "c", FirstRecord: 1}, a, nil))
	}
}

func (w *world) proposals(n int, outcome domain.Outcome, code domain.Code) {
	for range n {
		require.NoError(w, w.ledger.RecordProposal(w.Context(), domain.Proposal{ID: rand.Text(), Outcome: outcome, Code: code}))
	}
}

func (w *world) call(purpose domain.Purpose, demand domain.Demand, outcome domain.RunOutcome, tokens int, cost *float64) {
	run := domain.Run{ID: rand.Text(), PersonID: domain.Self, Purpose: purpose, Demand: demand, Outcome: outcome, Tokens: tokens, Cost: cost, Duration: 1500 * time.Millisecond}
	require.NoError(w, w.ledger.StartRun(w.Context(), run, 1_000_000))
}

func (w *world) hold(subject string, reason domain.Reason) {
	job := domain.NewJob(domain.JobObserve, subject, domain.Self, domain.QueueLive)
	require.NoError(w, w.ledger.MakeDue(w.Context(), job))
	job, _, err := w.ledger.Claim(w.Context(), job.JobKey, time.Minute)
	require.NoError(w, err)
	_, err = w.ledger.Finish(w.Context(), job, &domain.HoldError{Reason: reason})
	require.NoError(w, err)
}

func (w *world) requireCheck(name string, value float64, level domain.Level) {
	w.Helper()
	health, err := w.Health(w.Context())
	require.NoError(w, err)
	require.Len(w, health.Checks, 6)
	require.Equal(w, level, health.Status)
	for _, check := range health.Checks {
		if check.Name == name {
			require.InDelta(w, value, check.Value, 1e-9)
			require.Equal(w, level, check.Status)
			return
		}
	}
	w.Fatalf("there is no check %s", name)
}

var (
	settled = domain.Attempt{State: domain.BatchSettled}
	failed  = domain.Attempt{}.Hold(domain.TurnFailed)
	waiting = domain.Attempt{}.Hold(domain.BadKey)
)

func TestHealth_RetryableShareLeavesOutWaitingAndEmptyBatches(t *testing.T) {
	inEachLedger(t, func(w *world) {
		const name = "batch_retryable_share_24h"
		w.requireCheck(name, 0, domain.LevelOK)
		w.attempts(9, settled)
		w.attempts(5, waiting)
		w.attempts(5, domain.Attempt{State: domain.BatchEmpty})
		w.attempts(1, failed)
		w.requireCheck(name, 0.10, domain.LevelWarn)
		w.attempts(2, failed)
		w.requireCheck(name, 0.25, domain.LevelAlert)
		w.now = w.now.Add(24*time.Hour + time.Second)
		w.requireCheck(name, 0, domain.LevelOK)
	})
}

func TestHealth_RejectedShare(t *testing.T) {
	inEachLedger(t, func(w *world) {
		const name = "proposal_rejected_share_24h"
		w.proposals(7, domain.Accepted, "")
		w.proposals(2, domain.Rejected, domain.NoEvidence)
		w.requireCheck(name, 2.0/9, domain.LevelOK)
		w.proposals(1, domain.Rejected, domain.MissingField)
		w.requireCheck(name, 0.30, domain.LevelWarn)
	})
}

func TestHealth_OneSlowTurnInTenIsNoWarning(t *testing.T) {
	inEachLedger(t, func(w *world) {
		const name = "observer_turn_p90_s_24h"
		w.attempts(9, domain.Attempt{State: domain.BatchSettled, Duration: 2 * time.Second})
		w.attempts(1, domain.Attempt{State: domain.BatchSettled, Duration: 300 * time.Second})
		w.requireCheck(name, 2, domain.LevelOK)
		w.attempts(1, domain.Attempt{State: domain.BatchSettled, Duration: 120 * time.Second})
		w.requireCheck(name, 120, domain.LevelWarn)
	})
}

func TestHealth_SessionsCountAfterAnHourUnlessTheyWait(t *testing.T) {
	inEachLedger(t, func(w *world) {
		w.hold("a", domain.TurnFailed)
		w.hold("b", domain.NoModel)
		w.now = w.now.Add(time.Hour)
		w.hold("c", domain.AttemptRetryable)
		w.hold("d", domain.IntentBlocking)
		w.requireCheck("held_sessions", 0, domain.LevelOK)
		w.now = w.now.Add(time.Second)
		w.requireCheck("held_sessions", 1, domain.LevelWarn)
		w.now = w.now.Add(time.Hour)
		w.requireCheck("held_sessions", 3, domain.LevelAlert)
	})
}

func TestHealth_AnOpenIntentAges(t *testing.T) {
	inEachLedger(t, func(w *world) {
		const name = "unresolved_intent_age_h"
		require.NoError(w, w.ledger.NoteTranscripts(w.Context(), domain.Transcript{ID: "f"}))
		require.NoError(w, w.ledger.CaptureChunk(w.Context(), domain.Transcript{ID: "f"}, domain.Chunk{Position: "1"}, repo.Capture{
			Conversation: domain.Conversation{ID: "c", PersonID: domain.Self},
			Events:       []domain.Event{{ID: "e", Role: domain.RoleUser, Text: "remember that we ship on Fridays"}},
		}))
		w.now = w.now.Add(30 * time.Minute)
		w.requireCheck(name, 0.5, domain.LevelOK)
		w.now = w.now.Add(30 * time.Minute)
		w.requireCheck(name, 1, domain.LevelWarn)
		w.now = w.now.Add(23 * time.Hour)
		w.requireCheck(name, 24, domain.LevelAlert)
	})
}

func TestHealth_PendingReviews(t *testing.T) {
	inEachLedger(t, func(w *world) {
		for range 10 {
			require.NoError(w, w.ledger.Suggest(w.Context(), domain.NewReview(domain.Scope{}, domain.MakeGlobal, []string{rand.Text()}, "")))
		}
		w.requireCheck("pending_reviews", 10, domain.LevelWarn)
	})
}

func TestStats_CountsEachThingInItsLocalDay(t *testing.T) {
	inEachLedger(t, func(w *world) {
		noon := w.now
		w.now = noon.Add(-12*time.Hour - time.Microsecond)
		w.attempts(1, failed)
		w.call(domain.ForObserving, domain.Background, domain.RunOutcome(domain.TurnFailed), 7, nil)
		w.now = noon.Add(-12 * time.Hour)
		w.attempts(3, settled)
		w.now = noon
		w.call(domain.ForObserving, domain.Background, domain.RunOK, 100, new(0.25))
		w.call(domain.ForObserving, domain.OldHistory, domain.RunOK, 5000, new(0.5))
		w.call(domain.ForAnalysis, domain.Background, domain.RunStarted, 40, nil)

		stats, err := w.Stats(w.Context(), 3)
		require.NoError(w, err)
		days := stats.Days
		require.Equal(w, []string{"2026-03-28", "2026-03-29", "2026-03-30"}, []string{days[0].Day, days[1].Day, days[2].Day})
		require.Equal(w, []int{0, 1, 3, 4}, []int{days[0].Batches, days[1].Batches, days[2].Batches, stats.Total.Batches})
		require.Equal(w, domain.Counts[domain.Reason]{domain.TurnFailed: 1}, stats.Total.Reasons)
		require.Equal(w, domain.Spend{Calls: 2, Tokens: 5100, Background: 100, Seconds: 3, Cost: 0.75}, days[2].Spend)
		require.Equal(w, domain.Spend{Calls: 3, Failed: 1, Tokens: 5107, Background: 107, Seconds: 4.5, Cost: 0.75}, stats.Total.ByPurpose[domain.ForObserving])

		w.now = noon.AddDate(0, 0, 7) // a day to itself, in whatever zone the person lives
		w.call(domain.ForObserving, domain.Background, domain.RunOK, 900, nil)
		w.call(domain.ForObserving, domain.OldHistory, domain.RunOK, 5000, nil)
		w.call(domain.ForAnalysis, domain.Background, domain.RunStarted, 150, nil)
		budget, err := w.Budget(w.Context())
		require.NoError(w, err)
		require.Equal(w, metrics.Budget{Tokens: metrics.Allowance{Used: 1050, Cap: 1000}, Analyses: metrics.Allowance{Cap: 30, Left: 30}}, budget)
	})
}

func TestEndpoint(t *testing.T) {
	inEachLedger(t, func(w *world) {
		w.attempts(1, failed)
		w.attempts(2, waiting)
		w.proposals(1, domain.Rejected, domain.NoEvidence)
		w.proposals(1, domain.Rejected, "a stray word")
		w.hold("a", domain.BadKey)
		w.hold("b", domain.TurnFailed)
		w.now = w.now.Add(91 * time.Second)
		timings := metrics.NewTimings("prompt")
		timings.Hook("prompt", time.Now(), false)
		timings.Hook("a stray word", time.Now(), false)
		handler := metrics.Endpoint{
			Monitor: w.Monitor, Timings: timings, Roles: []metrics.Role{metrics.Worker, metrics.Scheduler},
			PingLedger: w.ledger.Ping, PingQueue: func(context.Context) error { return errors.New("down") },
		}.Handler()
		get := func(path string, status int) string {
			answer := httptest.NewRecorder()
			handler.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, path, nil))
			require.Equal(w, status, answer.Code, answer.Body)
			return answer.Body.String()
		}

		scrape := get("/metrics", http.StatusOK)
		for _, sample := range []string{
			`tacit_health_status{check="batch_retryable_share_24h"} 2`,
			`tacit_batches_total{outcome="held",reason="turn_failed"} 1`,
			`tacit_batches_total{outcome="waiting",reason="bad_key"} 2`,
			`tacit_proposal_rejections_total{code="no_evidence"} 1`,
			`tacit_queue_depth{queue="live",state="waiting"} 1`,
			`tacit_queue_depth{queue="live",state="due"} 1`,
			`tacit_queue_age_seconds{queue="live"} 90`,
			`tacit_unsettled_jobs{needs_user="true",reason="bad_key"} 1`,
			`tacit_hook_duration_seconds_count{hook="prompt"} 1`,
			`tacit_hooks_missed_total{hook="prompt"} 1`,
			`tacit_directives{state="active"} 0`,
			`tacit_ledger_up 1`, `tacit_queue_up 0`,
		} {
			require.Contains(w, scrape, sample+"\n")
		}
		require.NotContains(w, scrape, "stray")
		problems, err := promlint.New(strings.NewReader(scrape)).Lint()
		require.NoError(w, err)
		require.Empty(w, problems)
		require.Contains(w, get("/readyz", http.StatusServiceUnavailable), "queue")

		require.NoError(w, w.ledger.Close())
		scrape = get("/metrics", http.StatusOK)
		require.Contains(w, scrape, "tacit_ledger_up 0\n")
		require.NotContains(w, scrape, "tacit_health_status", "a ledger that cannot be read must not look healthy")
		require.Contains(w, get("/readyz", http.StatusServiceUnavailable), "ledger")
		get("/healthz", http.StatusOK)
	})
}
