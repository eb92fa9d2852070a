package domain

import (
	"strings"
	"time"
	"unicode/utf8"
)

// Trigger says why a turn is analysed.
type Trigger string

// The triggers. The first three fire by themselves, for live turns only.
const (
	TriggerAuto       Trigger = "auto"
	TriggerCorrection Trigger = "correction"
	TriggerGood       Trigger = "good"
	TriggerManual     Trigger = "manual"
	TriggerBootstrap  Trigger = "bootstrap"
)

// Triggers lists every trigger.
func Triggers() []Trigger {
	return []Trigger{TriggerAuto, TriggerCorrection, TriggerGood, TriggerManual, TriggerBootstrap}
}

// Automatic reports whether t counts toward the day's analyses.
func (t Trigger) Automatic() bool { return t != TriggerManual && t != TriggerBootstrap }

// Demand says who wants the model calls that t starts.
func (t Trigger) Demand() Demand {
	if t.Automatic() {
		return Background
	}
	return UserAsked
}

// Job returns the work that analyses a turn for t. A bootstrap is one job for all its turns.
func (t Trigger) Job(personID, turnID string) Job {
	if t == TriggerBootstrap {
		return NewJob(JobLearn, personID, personID, QueueLive)
	}
	return NewJob(JobAnalyze, turnID, personID, QueueLive)
}

// TriggerRules say which turns are analysed unasked.
type TriggerRules struct {
	LongSteps         int
	ContinuationWords int
	// Good switches on learning from a clean turn that follows a messy one.
	Good            bool
	GoodPromptChars int
}

// Fire returns the trigger that a finished live turn has earned, if any. Corrected is the mark that stands.
func (r TriggerRules) Fire(turn Digest, corrected, afterMessy bool) (Trigger, bool) {
	switch {
	case Continuation(turn.Prompt, r.ContinuationWords):
		return "", false
	case corrected:
		return TriggerCorrection, true
	case turn.Messy() || turn.ModelSteps >= r.LongSteps:
		return TriggerAuto, true
	case r.Good && afterMessy && turn.Ended != EndedAPIError &&
		utf8.RuneCountInString(strings.TrimSpace(turn.Prompt)) >= r.GoodPromptChars:
		return TriggerGood, true
	}
	return "", false
}

// AnalysisState says what became of a trigger.
type AnalysisState string

// The states of an analysis.
const (
	AnalysisDue     AnalysisState = "due"
	AnalysisDone    AnalysisState = "done"
	AnalysisSkipped AnalysisState = "skipped" // the day's budget was spent
	AnalysisFailed  AnalysisState = "failed"  // the model gave no valid answer, or the turn's text is gone
)

// Analysis records that a trigger fired for a turn.
type Analysis struct {
	TurnID   string        `json:"turn_id"`
	Trigger  Trigger       `json:"trigger"`
	PersonID string        `json:"-"`
	State    AnalysisState `json:"state"`
	At       time.Time     `json:"at"`
}
