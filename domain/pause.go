package domain

import (
	"slices"
	"time"
)

// Pause is a span of time that is never read.
type Pause struct {
	// Subject is a project's id, a conversation's, or empty for everything.
	Subject   string    `json:"subject,omitempty"`
	StartedAt time.Time `json:"since"`
	// EndedAt is zero while the pause lasts.
	EndedAt time.Time `json:"until,omitzero"`
}

// Pauses are those that apply to one conversation.
type Pauses []Pause

// Hide reports whether anything that happened from one time to another must stay unread.
// What a hook brings during a pause happened in it, whatever its clock says.
func (ps Pauses) Hide(from, to time.Time, hooked bool) bool {
	return slices.ContainsFunc(ps, func(p Pause) bool {
		if p.EndedAt.IsZero() {
			return hooked || !latest(from, to).Before(p.StartedAt)
		}
		return !latest(from, to).Before(p.StartedAt) && from.Before(p.EndedAt)
	})
}

// longestTurn bounds how long after a pause a turn that began in it is taken to run on.
const longestTurn = 24 * time.Hour

// MayOutlast reports whether what a subagent did at a time may belong to a turn that ran in a pause. A subagent's
// transcript names no turn, so it does unless one of turnStarts, which are those of its parent, lies between.
func (ps Pauses) MayOutlast(at time.Time, turnStarts []time.Time) bool {
	return slices.ContainsFunc(ps, func(p Pause) bool {
		between := func(start time.Time) bool { return !start.Before(p.EndedAt) && !start.After(at) }
		return !at.Before(p.EndedAt) && at.Before(p.EndedAt.Add(longestTurn)) && !slices.ContainsFunc(turnStarts, between)
	})
}
