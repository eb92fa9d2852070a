package domain

import (
	"slices"
	"strings"
	"time"
)

// Vote is the user's opinion of a rewrite.
type Vote string

// The votes.
const (
	VoteUp   Vote = "up"
	VoteDown Vote = "down"
)

// MaxReasonChars is what is kept of the reason for a vote down.
const MaxReasonChars = 300

// Rewrite is one answer of Improve, and what became of it.
type Rewrite struct {
	ID       string `json:"id"`
	Draft    string `json:"draft"`
	Improved string `json:"improved_prompt,omitempty"`
	// Complete says that the draft needed nothing, so there is nothing to apply.
	Complete    bool      `json:"already_complete"`
	Explanation string    `json:"explanation"`
	Patterns    []string  `json:"patterns"`
	At          time.Time `json:"at"`

	AppliedAt time.Time `json:"applied_at,omitzero"`
	Vote      Vote      `json:"vote,omitempty"`
	Reason    string    `json:"reason,omitempty"` // for a vote down
	// Verified says whether the turn that followed went better than the one before, once that is known.
	Verified *bool `json:"verified,omitempty"`
}

// Trouble counts what went wrong in a turn. A rewrite is verified when the turn after it has less than the one before.
func (d Digest) Trouble() int {
	trouble := d.ToolErrors + d.Retries + d.Compactions
	if d.Ended == EndedInterrupted || d.Ended == EndedRejected {
		trouble++
	}
	if strings.TrimSpace(d.FinalAnswer) == "" {
		trouble++
	}
	return trouble
}

// AddStyleRules appends the rules that are new, and keeps the latest limit.
func AddStyleRules(rules, more []string, limit int) []string {
	for _, rule := range more {
		same := func(known string) bool { return Normalise(known) == Normalise(rule) }
		if rule != "" && !slices.ContainsFunc(rules, same) {
			rules = append(rules, rule)
		}
	}
	return rules[max(0, len(rules)-limit):]
}
