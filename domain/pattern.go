package domain

import "strings"

// PatternKind spells a problem's kind as in "missing_context".
func PatternKind(kind string) string {
	return Cut(strings.ReplaceAll(Normalise(strings.Map(printable, kind)), " ", "_"), 40)
}

// Pattern is a kind of problem that a person's prompts keep having.
type Pattern struct {
	Kind string `json:"kind"`
	// Count is how many reports found it, and Example what the latest said.
	Count   int    `json:"count"`
	Example string `json:"example"`
	PatternUse
	// Trusted says that Improve may use it.
	Trusted bool `json:"trusted"`
}

// PatternUse counts what became of the rewrites that used a pattern.
type PatternUse struct {
	Applied    int `json:"applied"`
	Accepted   int `json:"accepted"`
	Rejected   int `json:"rejected"`
	Verified   int `json:"verified"`
	Unverified int `json:"unverified"`
}

// Trust is above zero when a pattern has done more good than harm.
func (u PatternUse) Trust() float64 {
	return float64(u.Accepted+2*u.Verified-u.Rejected-u.Unverified) / float64(u.Applied+1)
}

// Earns reports whether the pattern keeps its place in Improve: once that many of its rewrites were applied, or voted on, it needs trust.
func (u PatternUse) Earns(uses int) bool {
	return max(u.Applied, u.Accepted+u.Rejected) < uses || u.Trust() > 0
}

// With counts one more rewrite.
func (u PatternUse) With(r Rewrite) PatternUse {
	if !r.AppliedAt.IsZero() {
		u.Applied++
	}
	switch r.Vote {
	case VoteUp:
		u.Accepted++
	case VoteDown:
		u.Rejected++
	}
	if r.Verified != nil && *r.Verified {
		u.Verified++
	} else if r.Verified != nil {
		u.Unverified++
	}
	return u
}
