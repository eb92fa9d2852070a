package domain

import (
	"fmt"
	"time"
)

// Trial is a candidate's first few turns, set against the turns just before.
type Trial struct {
	// ID is new for each attempt, so the conversations of an abandoned one never count.
	ID        string    `json:"id"`
	StartedAt time.Time `json:"started_at"`
	Baseline  Stretch   `json:"baseline"`
	SoFar     Stretch   `json:"so_far"`
	// OpenUntil is set while a late correction can still overturn a pass.
	OpenUntil time.Time `json:"open_until,omitzero"`
}

// Compared sets the trial's own turns against its baseline.
func (t Trial) Compared() Comparison { return Compare(t.Baseline, t.SoFar) }

// Turns is how many turns the trial has counted.
func (t Trial) Turns() int { return t.SoFar.Detected.Turns }

// failure says why the trial is failed, or nothing if it is passed. Corrections that cannot be compared are left to the proof.
func (t Trial) failure(rules TrialRules) string {
	c := t.Compared()
	before, during := c.Before, c.After
	// Whole numbers, because in floating point 0.20 - 0.05 exceeds 0.15.
	rose := func(from, to, points int) bool {
		return 100*(to*before.Turns-from*during.Turns) > points*before.Turns*during.Turns
	}
	switch {
	case !c.MarksDiffer && rose(before.Corrected, during.Corrected, rules.CorrectionRise):
		return fmt.Sprintf("corrections rose %s → %s", Percent(before.CorrectionRate()), Percent(during.CorrectionRate()))
	case rose(before.Messy, during.Messy, rules.MessyRise):
		return fmt.Sprintf("messy turns rose %s → %s", Percent(before.MessyRate()), Percent(during.MessyRate()))
	}
	return ""
}

// BeginTrial gives d its scope's slot. A trial that was only paused goes on where it stopped.
func (d *Directive) BeginTrial(baseline []Score, now time.Time) {
	d.State = DirectiveCandidate
	if d.Trial.ID == "" {
		d.Trial = Trial{ID: NewID("tr", d.ID, stamp(now)), StartedAt: now, Baseline: NewStretch(baseline)}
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
