package domain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Marker is who judged whether a turn was corrected.
type Marker string

// The makers of marks. Each overrules the one before.
const (
	MarkedByDetector Marker = "detector"
	MarkedByObserver Marker = "observer"
	MarkedByUser     Marker = "user"
)

// Marks are the judgements on whether one turn was corrected. The observer and the user need not have made one.
type Marks struct {
	Detector bool  `json:"detector"`
	Observer *bool `json:"observer,omitempty"`
	User     *bool `json:"user,omitempty"`
}

// Corrected returns the mark that stands, and who made it.
func (m Marks) Corrected() (bool, Marker) {
	switch {
	case m.User != nil:
		return *m.User, MarkedByUser
	case m.Observer != nil:
		return *m.Observer, MarkedByObserver
	}
	return m.Detector, MarkedByDetector
}

// Score is what trials and the trend need of one finished turn.
type Score struct {
	Marks Marks
	Messy bool
	// Followed says that the human spoke again, so there is a message to judge.
	Followed bool
	Tokens   int
	// Detector is the version that made Marks.Detector.
	Detector int
}

// MarkedTurn is a turn with every judgement on whether it was corrected.
type MarkedTurn struct {
	Turn
	Marks Marks `json:"marks"`
}

// Complaint returns the message that corrected the turn, if the mark that stands says that one did.
func (t MarkedTurn) Complaint() string {
	if corrected, _ := t.Marks.Corrected(); !corrected {
		return ""
	}
	return cmp.Or(t.Correction, strings.Join(slices.Concat(t.RejectionFeedback, t.MidTurnMessages), "\n"), t.Reply)
}

// Tally sums turns.
type Tally struct {
	Turns     int `json:"turns"`
	Corrected int `json:"corrected"`
	Messy     int `json:"messy"`
	Tokens    int `json:"tokens"`
}

// Plus returns the sum of two tallies.
func (t Tally) Plus(u Tally) Tally {
	return Tally{t.Turns + u.Turns, t.Corrected + u.Corrected, t.Messy + u.Messy, t.Tokens + u.Tokens}
}

// CorrectionRate is the share of turns that were corrected.
func (t Tally) CorrectionRate() float64 { return rate(t.Corrected, t.Turns) }

// MessyRate is the share of turns that were messy.
func (t Tally) MessyRate() float64 { return rate(t.Messy, t.Turns) }

// TokensPerTurn is the mean of input and output tokens together.
func (t Tally) TokensPerTurn() float64 { return rate(t.Tokens, t.Turns) }

// Count tallies turns by the marks that stand.
func Count(scores []Score) Tally {
	var t Tally
	for _, s := range scores {
		t.Turns++
		t.Tokens += s.Tokens
		if corrected, _ := s.Marks.Corrected(); corrected {
			t.Corrected++
		}
		if s.Messy {
			t.Messy++
		}
	}
	return t
}

func rate(count, of int) float64 {
	if of == 0 {
		return 0
	}
	return float64(count) / float64(of)
}

// Percent writes a share as in "21%".
func Percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// Score reduces the turn to what is counted.
func (t MarkedTurn) Score() Score {
	return Score{Marks: t.Marks, Messy: t.Messy(), Followed: t.Followed, Tokens: t.InputTokens + t.OutputTokens, Detector: t.Detector}
}
