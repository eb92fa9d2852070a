package config

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// Metrics sets where /metrics, /healthz and /readyz are served.
type Metrics struct {
	// Addr is a host and port. Without one the daemon opens no port, and a service uses its own default.
	Addr string `toml:"addr"`
}

// Health sets when each check of `tacit health` warns and alerts.
type Health struct {
	RetryableShare Thresholds `toml:"batch_retryable_share_24h" envPrefix:"BATCH_RETRYABLE_SHARE_24H_"`
	RejectedShare  Thresholds `toml:"proposal_rejected_share_24h" envPrefix:"PROPOSAL_REJECTED_SHARE_24H_"`
	ObserverP90    Thresholds `toml:"observer_turn_p90_s_24h" envPrefix:"OBSERVER_TURN_P90_S_24H_"`
	HeldSessions   Thresholds `toml:"held_sessions" envPrefix:"HELD_SESSIONS_"`
	IntentAge      Thresholds `toml:"unresolved_intent_age_h" envPrefix:"UNRESOLVED_INTENT_AGE_H_"`
	PendingReviews Thresholds `toml:"pending_reviews" envPrefix:"PENDING_REVIEWS_"`
	// HeldFor is how long a conversation is held before it counts in HeldSessions.
	HeldFor Duration `toml:"held_for"`
}

// Thresholds are domain.Thresholds as they are written.
type Thresholds struct {
	Warn  float64 `toml:"warn"`
	Alert float64 `toml:"alert"`
}

func defaultHealth() Health {
	return Health{
		RetryableShare: Thresholds{0.10, 0.25}, RejectedShare: Thresholds{0.30, 0.60}, ObserverP90: Thresholds{120, 300},
		HeldSessions: Thresholds{1, 3}, IntentAge: Thresholds{1, 24}, PendingReviews: Thresholds{10, 50},
		HeldFor: Duration{time.Hour},
	}
}

// Rules returns the thresholds as the checks take them.
func (h Health) Rules() domain.HealthRules {
	return domain.HealthRules{
		RetryableShare: domain.Thresholds(h.RetryableShare), RejectedShare: domain.Thresholds(h.RejectedShare),
		ObserverP90: domain.Thresholds(h.ObserverP90), HeldSessions: domain.Thresholds(h.HeldSessions),
		IntentAge: domain.Thresholds(h.IntentAge), PendingReviews: domain.Thresholds(h.PendingReviews),
		HeldFor: h.HeldFor.Duration,
	}
}

func (h Health) validate() error {
	return errors.Join(
		h.RetryableShare.validate("batch_retryable_share_24h"),
		h.RejectedShare.validate("proposal_rejected_share_24h"),
		h.ObserverP90.validate("observer_turn_p90_s_24h"),
		h.HeldSessions.validate("held_sessions"),
		h.IntentAge.validate("unresolved_intent_age_h"),
		h.PendingReviews.validate("pending_reviews"),
		atLeast("health.held_for", h.HeldFor.Duration, 0),
	)
}

func (t Thresholds) validate(check string) error {
	if t.Warn > 0 && t.Alert > 0 && t.Warn+t.Alert <= math.MaxFloat64 {
		return nil
	}
	return fmt.Errorf("health.%s: warn and alert must be numbers above 0, not %v and %v", check, t.Warn, t.Alert)
}
