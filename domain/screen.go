package domain

import (
	"cmp"
	"slices"
	"time"
)

// Screen keeps out of one conversation what happened in a pause, and the rest of that turn, which is apt to repeat it.
type Screen struct {
	Pauses Pauses
	// History says that no hook brought the conversation.
	History bool
	// Resumed holds when hooks began to bring it, if they have. One that is resumed in a pause brings its past along.
	Resumed []time.Time
	// TurnStarts are for Pauses.MayOutlast.
	TurnStarts []time.Time
	// Transcript is the id of the file that is read, if any. It stands for the turn of a subagent, which has none.
	Transcript string
	// Barred holds, by id, the turns that were hidden or forgotten.
	Barred map[string]bool
	// Hidden gains the id of each event that is kept out, and of each turn that is newly barred.
	Hidden []string
}

// Pass returns those of a stretch's events and digests that may be stored.
func (s *Screen) Pass(events []Event, digests []Digest) ([]Event, []Digest) {
	for _, d := range digests {
		if s.hides(d.StartedAt, d.StartedAt) { // its prompt may have left no event
			s.bar(d.ID)
		}
	}
	keptEvents := slices.DeleteFunc(slices.Clone(events), s.stops)
	var kept []Digest
	for _, d := range digests {
		if !s.Barred[d.ID] && !s.hides(d.StartedAt, d.EndedAt) {
			kept = append(kept, d)
		} else if s.bar(d.ID); len(kept) > 0 && kept[len(kept)-1].Reply == d.Prompt {
			kept[len(kept)-1].dropReply()
		}
	}
	// A long turn's digest comes in a later stretch than that of the turn before it.
	endsBarred := len(events) > 0 && s.Barred[events[len(events)-1].TurnID]
	if endsBarred && len(kept) > 0 && kept[len(kept)-1].ID == digests[len(digests)-1].ID {
		kept[len(kept)-1].dropReply()
	}
	return keptEvents, kept
}

// TurnOf returns the id under which the rest of e's turn is barred.
func (s *Screen) TurnOf(e Event) string { return cmp.Or(e.TurnID, s.Transcript) }

func (s *Screen) hides(from, to time.Time) bool {
	return s.Pauses.Hide(from, to, !s.History && !slices.ContainsFunc(s.Resumed, from.Before))
}

func (s *Screen) stops(e Event) bool {
	outlasts := e.TurnID == "" && s.Pauses.MayOutlast(e.At, s.TurnStarts)
	if !s.Barred[s.TurnOf(e)] && !s.hides(e.At, e.At) && !outlasts {
		return false
	}
	s.Hidden = append(s.Hidden, e.ID)
	s.bar(s.TurnOf(e))
	return true
}

func (s *Screen) bar(turnID string) {
	if turnID != "" && !s.Barred[turnID] {
		s.Barred[turnID], s.Hidden = true, append(s.Hidden, turnID)
	}
}

// dropReply takes out the next turn's prompt.
func (t *TurnText) dropReply() { t.Reply, t.Correction = "", "" }
