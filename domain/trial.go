package domain

import (
	"fmt"
	"slices"
	"time"
)

// Trial is a candidate's first few turns, set against the turns just before.
type Trial struct {
	// ID is new for each attempt, so the conversations of an abandoned one never count.
	ID        string    `json:"id"`
	StartedAt time.Time `json:"started_at"`
	Baseline  Stretch   `json:"baseline"`
	SoFar     Stretch   `json:"so_far"`
	// BaselineFrom is when the baseline's first turn started.
	BaselineFrom time.Time `json:"baseline_from,omitzero"`
	// OldDetector says that some of the baseline was marked by an earlier release's detector.
	OldDetector bool `json:"old_detector,omitempty"`
	// OpenUntil is set while a late correction can still overturn a pass.
	OpenUntil time.Time `json:"open_until,omitzero"`
}

// Stretch is a run of turns, counted in both ways that corrections are marked.
// The user's own marks overrule in either.
type Stretch struct {
	Detected Tally `json:"detected"`
	// Observed is set only if the observer judged every turn that has a message to judge.
	Observed Tally `json:"observed,omitzero"`
}

// NewStretch counts scores.
func NewStretch(scores []Score) Stretch {
	var s Stretch
	if !slices.ContainsFunc(scores, func(s Score) bool {
		return (s.Followed || s.Marks.Detector) && s.Marks.Observer == nil && s.Marks.User == nil
	}) {
		s.Observed = Count(scores)
	}
	unobserved := slices.Clone(scores)
	for i := range unobserved {
		unobserved[i].Marks.Observer = nil
	}
	s.Detected = Count(unobserved)
	return s
}

// Compared returns the baseline and the trial's own turns, marked the same way:
// by the observer if it judged all of both, else by the detector.
func (t Trial) Compared() (before, during Tally) {
	if t.observed() {
		return t.Baseline.Observed, t.SoFar.Observed
	}
	return t.Baseline.Detected, t.SoFar.Detected
}

func (t Trial) observed() bool { return t.Baseline.Observed.Turns > 0 && t.SoFar.Observed.Turns > 0 }

// MessyOnly reports whether no marks were made the same way in both stretches, so that corrections are left to the proof.
func (t Trial) MessyOnly() bool { return t.OldDetector && !t.observed() }

// Turns is how many turns the trial has counted.
func (t Trial) Turns() int { return t.SoFar.Detected.Turns }

// failure says why the trial is failed, or nothing if it is passed.
func (t Trial) failure(rules TrialRules) string {
	before, during := t.Compared()
	// Whole numbers, because in floating point 0.20 - 0.05 exceeds 0.15.
	rose := func(from, to, points int) bool {
		return 100*(to*before.Turns-from*during.Turns) > points*before.Turns*during.Turns
	}
	switch {
	case !t.MessyOnly() && rose(before.Corrected, during.Corrected, rules.CorrectionRise):
		return fmt.Sprintf("corrections rose %s → %s", Percent(before.CorrectionRate()), Percent(during.CorrectionRate()))
	case rose(before.Messy, during.Messy, rules.MessyRise):
		return fmt.Sprintf("messy turns rose %s → %s", Percent(before.MessyRate()), Percent(during.MessyRate()))
	}
	return ""
}

// BeginTrial gives d its scope's slot. Baseline is newest first. A trial that was only paused goes on where it stopped.
func (d *Directive) BeginTrial(baseline []Score, now time.Time) {
	d.State = DirectiveCandidate
	if d.Trial.ID != "" {
		return
	}
	d.Trial = Trial{ID: NewID("tr", d.ID, stamp(now)), StartedAt: now, Baseline: NewStretch(baseline)}
	if len(baseline) > 0 {
		d.Trial.BaselineFrom = baseline[len(baseline)-1].At
	}
}

// OnTrial reports whether turns can still change the outcome of d's trial.
func (d Directive) OnTrial() bool {
	return d.State == DirectiveCandidate || d.State == DirectiveActive && !d.Trial.OpenUntil.IsZero()
}

// Grade takes all the turns, oldest first, of the conversations that were given d in this
// trial, so grading twice counts nothing twice. The turn that fills the trial decides it.
// Since that turn's correction comes later, a pass stays open for rules.Window.
func (d *Directive) Grade(scores []Score, rules TrialRules, now time.Time) {
	if !d.OnTrial() {
		return
	}
	if d.State == DirectiveActive && now.After(d.Trial.OpenUntil) {
		d.Trial.OpenUntil = time.Time{}
		return
	}
	d.Trial.SoFar = NewStretch(scores[:min(len(scores), rules.Turns)])
	if len(scores) < rules.Turns {
		return
	}
	if reason := d.Trial.failure(rules); reason != "" {
		d.retire(reason, now)
	} else if d.State == DirectiveCandidate {
		d.State, d.Receipt.VerdictAt, d.Trial.OpenUntil = DirectiveActive, now, now.Add(rules.Window)
	}
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
