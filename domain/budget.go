package domain

import (
	"math"
	"time"
)

// AnalysisBudget caps one person's automatic analyses on one local day.
type AnalysisBudget struct {
	Daily int
	// ForCorrections is how many of the day's last are kept for corrections.
	ForCorrections int
}

// Allows reports whether t may start an analysis when the day has already had used.
func (b AnalysisBudget) Allows(t Trigger, used int) bool {
	return !t.Automatic() || used < b.Daily-b.ForCorrections || t == TriggerCorrection && used < b.Daily
}

// Uncapped stands for the daily tokens of calls that have no cap.
const Uncapped = math.MaxInt

// Spending is the tokens of one day's calls of one Demand.
type Spending struct {
	// Settled is what finished calls used, and InFlight the estimates of the others.
	Settled, InFlight int
	// Left is the time until the day ends.
	Left time.Duration
}

// Admit returns a *HoldError if s has reached limit. Calls in flight may yet fail and cost
// nothing, so where they make the difference the wait is short.
func (s Spending) Admit(limit int) error {
	switch {
	case s.Settled >= limit:
		return &HoldError{Reason: BudgetSpent, After: s.Left}
	case s.Settled+s.InFlight >= limit:
		return &HoldError{Reason: BudgetSpent, After: min(time.Minute, s.Left)}
	}
	return nil
}
