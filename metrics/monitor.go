// Package metrics says how Tacit is doing: the health checks, the daily figures, and both for Prometheus.
// It deals in numbers and labels from closed sets, never in anyone's words.
package metrics

import (
	"context"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// Ledger is where the figures come from, so every process gives the same ones and a restart loses none.
type Ledger interface {
	Activity(ctx context.Context, bounds ...time.Time) ([]domain.Activity, error)
	Vitals(ctx context.Context, heldSince time.Time) (domain.Vitals, error)
	MostUsedToday(ctx context.Context) (domain.DailyUse, error)
	Depths(ctx context.Context) ([]domain.Depth, error)
	DirectiveCounts(ctx context.Context) ([]domain.DirectiveCount, error)
}

// Monitor reads the figures off a ledger.
type Monitor struct {
	Ledger Ledger
	Rules  domain.HealthRules
	Caps   domain.DailyUse
	// Now also gives the zone in which days begin.
	Now func() time.Time
}

// Allowance is today's use of one daily cap.
type Allowance struct {
	Used int `json:"used"`
	Cap  int `json:"cap"`
	Left int `json:"left"`
}

// Budget is today's use of the caps. Each person has their own; in a team these are of whoever has least left.
type Budget struct {
	Tokens   Allowance `json:"tokens"`
	Analyses Allowance `json:"analyses"`
}

// Budget returns today's use of the caps.
func (m Monitor) Budget(ctx context.Context) (Budget, error) {
	used, err := m.Ledger.MostUsedToday(ctx)
	allowance := func(used, limit int) Allowance { return Allowance{Used: used, Cap: limit, Left: max(limit-used, 0)} }
	return Budget{Tokens: allowance(used.Tokens, m.Caps.Tokens), Analyses: allowance(used.Analyses, m.Caps.Analyses)}, err
}
