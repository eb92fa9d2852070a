package metrics

import (
	"context"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

const healthWindow = 24 * time.Hour

// The names of the checks.
const (
	CheckRetryableShare = "batch_retryable_share_24h"
	CheckRejectedShare  = "proposal_rejected_share_24h"
	CheckObserverP90    = "observer_turn_p90_s_24h"
	CheckHeldSessions   = "held_sessions"
	CheckIntentAge      = "unresolved_intent_age_h"
	CheckPendingReviews = "pending_reviews"
)

// Check is one of the six health checks.
type Check struct {
	Name   string       `json:"check"`
	Value  float64      `json:"value"`
	Status domain.Level `json:"status"`
	domain.Thresholds
	// Advice says what to do, unless the check is ok.
	Advice string `json:"advice,omitempty"`
}

// Health is the checks at one moment.
type Health struct {
	// Status is that of the worst check.
	Status domain.Level `json:"status"`
	Checks []Check      `json:"checks"`
	// LastCapture is when the newest captured turn began. Zero means never.
	LastCapture time.Time `json:"last_capture,omitzero"`
}

// Health runs the checks.
func (m Monitor) Health(ctx context.Context) (Health, error) {
	now := m.Now()
	// The span is open toward the future, because another machine's clock may be ahead.
	activity, err := m.Ledger.Activity(ctx, now.Add(-healthWindow), now.Add(healthWindow))
	if err != nil {
		return Health{}, err
	}
	vitals, err := m.Ledger.Vitals(ctx, now.Add(-m.Rules.HeldFor))
	if err != nil {
		return Health{}, err
	}
	var intentAge time.Duration
	if !vitals.OldestIntent.IsZero() {
		intentAge = max(now.Sub(vitals.OldestIntent), 0)
	}
	recent, h := summarise(activity[0]), Health{LastCapture: vitals.LastCapture}
	h.check(CheckRetryableShare, recent.RetryableShare, m.Rules.RetryableShare,
		"batches keep failing: `tacit stats` gives the reasons, and `tacit doctor` tries the model")
	h.check(CheckRejectedShare, recent.RejectedShare, m.Rules.RejectedShare,
		"the model breaks the card rules: `tacit stats` gives the codes; try a stronger model")
	h.check(CheckObserverP90, recent.Observer.P90, m.Rules.ObserverP90,
		"the model is slow: choose a faster one, or lower llm.reasoning_effort or observer.batch_records")
	h.check(CheckHeldSessions, float64(vitals.HeldSessions), m.Rules.HeldSessions,
		"work keeps failing: `tacit status` says why; mend that, then run `tacit wait`")
	h.check(CheckIntentAge, intentAge.Hours(), m.Rules.IntentAge,
		"a \"remember that\" has no card yet: `tacit status` says what it waits for")
	h.check(CheckPendingReviews, float64(vitals.PendingReviews), m.Rules.PendingReviews,
		"suggestions are piling up: go through `tacit review` in each project")
	return h, nil
}

func (h *Health) check(name string, value float64, limits domain.Thresholds, advice string) {
	c := Check{Name: name, Value: value, Status: limits.Level(value), Thresholds: limits}
	if c.Status != domain.LevelOK {
		c.Advice = advice
	}
	h.Status, h.Checks = max(h.Status, c.Status), append(h.Checks, c)
}
