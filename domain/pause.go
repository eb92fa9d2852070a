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
