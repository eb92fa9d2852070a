package domain

import (
	"fmt"
	"time"
)

// Backlog counts the unsettled jobs of one kind and queue that share a reason.
type Backlog struct {
	Kind   JobKind `json:"kind"`
	Queue  Queue   `json:"queue"`
	Reason Reason  `json:"reason,omitempty"`
	Jobs   int     `json:"jobs"`
	// DueAt and HeldSince are the earliest among the jobs, and Attempts the most.
	DueAt     time.Time `json:"due_at"`
	HeldSince time.Time `json:"held_since,omitzero"`
	Attempts  int       `json:"attempts,omitempty"`
}

// stalledFailures is how many failures are worth interrupting the user for.
const stalledFailures = 5

// Stalled reports whether the work has waited on the user for longer than patience, or keeps failing.
func (b Backlog) Stalled(now time.Time, patience time.Duration) bool {
	if b.Reason.Waits() {
		return b.Reason != BudgetSpent && now.Sub(b.HeldSince) >= patience
	}
	return b.Attempts >= stalledFailures
}

// retryPatience is the longest delay of held work that is worth sitting out.
const retryPatience = 5 * time.Second

// Moving reports whether some of the jobs are running, or soon will be.
func (b Backlog) Moving(now time.Time) bool {
	if b.Reason.Waits() {
		return !b.DueAt.After(now)
	}
	return b.Reason == "" || b.DueAt.Sub(now) < retryPatience
}

// State says in plain words what the jobs are doing, and what the user can do about it.
func (b Backlog) State(now time.Time) string {
	switch {
	case b.Reason == "" && b.DueAt.After(now):
		return "kept for the next batch; `tacit wait` starts it now"
	case b.Reason == "":
		return "queued or running"
	case b.Reason.Waits():
		return fmt.Sprintf("waiting (%s): %s", b.Reason, b.Reason.Advice())
	default:
		return fmt.Sprintf("held for a retry (%s): %s", b.Reason, b.Reason.Advice())
	}
}

// Noun is what one job of kind k is about, for counting them.
func (k JobKind) Noun() string {
	switch k {
	case JobRead:
		return "transcript"
	case JobObserve:
		return "conversation"
	case JobAnalyze:
		return "turn report"
	case JobGrade:
		return "trial check"
	case JobDistill:
		return "distillation"
	case JobLearn:
		return "learning run"
	case JobImprove:
		return "rewrite"
	case JobSync:
		return "team exchange"
	default:
		return "task"
	}
}
