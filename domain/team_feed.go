package domain

import (
	"errors"
	"slices"
	"time"
)

// Feed is the next changes to a project that one member may see.
type Feed struct {
	Cards     []SharedCard `json:"cards,omitempty"`
	Forgotten []string     `json:"forgotten,omitempty"`
	// Seq is the number of the last change covered.
	Seq int64 `json:"seq"`
	// More says that later changes are waiting. Otherwise Reviews holds all that are pending.
	More    bool     `json:"more,omitempty"`
	Reviews []Review `json:"reviews,omitempty"`
	// Restored says that the team's ledger has lost changes which the laptop has, so this page is the first of all.
	Restored bool `json:"restored,omitempty"`
}

// Validate refuses what no server sends in answer to a request for the changes after a number.
func (f Feed) Validate(after int64) error {
	switch {
	case f.More && f.Seq == after:
		return errors.New("the team's feed does not move on")
	case slices.ContainsFunc(f.Reviews, func(r Review) bool { return !r.WellFormed() }):
		return errors.New("the team's feed holds a malformed review")
	}
	return nil
}

// CheckIn is what a laptop tells the team of its user rather than of a project.
type CheckIn struct {
	Timezone string `json:"timezone,omitempty"`
	// Hurry says that the user is waiting for their work, and Wake that held work should be tried again.
	Hurry bool `json:"hurry,omitempty"`
	Wake  bool `json:"wake,omitempty"`
	// Approve says that the user starts each trial themselves.
	Approve bool `json:"approve,omitempty"`
	// Directives are the pool's, as the user has changed them.
	Directives []Directive `json:"directives,omitempty"`
	// ReportsSince is the time of the latest report that the laptop was sent.
	ReportsSince time.Time `json:"reports_since,omitzero"`
}

// Heads holds, for each project of a member, the number of its latest change.
type Heads map[string]int64

// Inbox is what the pool has made for one member alone.
type Inbox struct {
	// Backlog is read first: if it is empty, the rest and the feeds up to Heads hold all the results.
	Backlog    []Backlog    `json:"backlog,omitempty"`
	Heads      Heads        `json:"heads"`
	Directives []*Directive `json:"directives,omitempty"`
	Reports    []Report     `json:"reports,omitempty"`
	Whispers   []Whisper    `json:"whispers,omitempty"`
	Deferred   []Intent     `json:"deferred,omitempty"` // and declined
}

// Awaits reports whether the pool may still have a job of one of the kinds. A pool without workers names no kind.
func (in Inbox) Awaits(kinds ...JobKind) bool {
	return slices.ContainsFunc(in.Backlog, func(jobs Backlog) bool { return jobs.Kind == "" || slices.Contains(kinds, jobs.Kind) })
}
