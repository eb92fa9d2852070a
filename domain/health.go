package domain

import "time"

// Level is how bad a health check is. Its number is the exit status of `tacit health`.
type Level int

// The levels.
const (
	LevelOK Level = iota
	LevelWarn
	LevelAlert
)

func (l Level) String() string { return [...]string{"ok", "warn", "alert"}[l] }

// MarshalText implements encoding.TextMarshaler.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// Thresholds are the values at which a check warns and alerts.
type Thresholds struct {
	Warn  float64 `json:"warn"`
	Alert float64 `json:"alert"`
}

// Level judges a value. One that equals a threshold has reached it.
func (t Thresholds) Level(value float64) Level {
	switch {
	case value >= t.Alert:
		return LevelAlert
	case value >= t.Warn:
		return LevelWarn
	}
	return LevelOK
}

// HealthRules holds the thresholds of the six checks.
type HealthRules struct {
	RetryableShare, RejectedShare, ObserverP90, HeldSessions, IntentAge, PendingReviews Thresholds
	// HeldFor is how long a conversation is held before it counts in HeldSessions.
	HeldFor time.Duration
}
