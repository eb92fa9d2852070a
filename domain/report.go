package domain

import (
	"slices"
	"strings"
	"time"
)

// Severity says how much a problem cost.
type Severity string

// The severities.
const (
	SeverityLow    Severity = "low"
	SeverityMedium Severity = "medium"
	SeverityHigh   Severity = "high"
)

// Problem is one thing that a prompt lacked.
type Problem struct {
	Kind     string   `json:"kind"`
	Severity Severity `json:"severity"`
	What     string   `json:"what"`
	Why      string   `json:"why"`
}

// Findings are what a model says of one turn.
type Findings struct {
	Problems       []Problem `json:"problems"`
	ImprovedPrompt string    `json:"improved_prompt"`
	Explanation    string    `json:"explanation"`
}

// Report is a turn's latest analysis.
type Report struct {
	TurnID string `json:"turn_id"`
	ReportRef
	Findings
	RunID string    `json:"run,omitempty"`
	At    time.Time `json:"at"`
}

// Tidy scrubs and bounds a model's findings, and spells their labels one way, so that kinds add up.
func (f Findings) Tidy(scrub func(string) string) Findings {
	const maxProblems, maxSentence = 8, 500
	tidy := Findings{
		Problems:       []Problem{},
		ImprovedPrompt: Clip(strings.TrimSpace(scrub(f.ImprovedPrompt)), MaxDigestChars),
		Explanation:    Clip(OneLine(scrub(f.Explanation)), 2*maxSentence),
	}
	for _, p := range f.Problems[:min(len(f.Problems), maxProblems)] {
		p.Kind, p.Severity = PatternKind(scrub(p.Kind)), Severity(Normalise(string(p.Severity)))
		p.What, p.Why = Clip(OneLine(scrub(p.What)), maxSentence), Clip(OneLine(scrub(p.Why)), maxSentence)
		if !slices.Contains([]Severity{SeverityLow, SeverityHigh}, p.Severity) {
			p.Severity = SeverityMedium
		}
		if p.Kind != "" {
			tidy.Problems = append(tidy.Problems, p)
		}
	}
	return tidy
}
