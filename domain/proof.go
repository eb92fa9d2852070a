package domain

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"
)

// ProofVerdict is how a proof ended.
type ProofVerdict string

// The verdicts.
const (
	Helps   ProofVerdict = "helps"
	Harms   ProofVerdict = "harms"
	Unclear ProofVerdict = "unclear"
)

// AllLanes stands, in a proof, for the four lanes together.
const AllLanes Lane = "whispers"

// ProofLanes lists the whispers that can be put to the proof.
func ProofLanes() []Lane { return append([]Lane{AllLanes}, Lanes()...) }

// Proof is a randomised comparison of conversations with and without one wording of a directive, or a lane.
type Proof struct {
	ID string `json:"id,omitempty"`
	// HoldOut is fixed at the start, because the test depends on the odds of each lot.
	HoldOut   float64   `json:"hold_out,omitempty"`
	StartedAt time.Time `json:"started_at,omitzero"`
	// Stopped says that the user ended it early, or wants none.
	Stopped bool         `json:"stopped,omitempty"`
	Verdict ProofVerdict `json:"verdict,omitempty"`
	EndedAt time.Time    `json:"ended_at,omitzero"`
	Effect  Effect       `json:"effect,omitzero"`
}

// NewProof starts a proof of a directive or lane.
func NewProof(subject string, rules ProofRules, now time.Time) Proof {
	return Proof{ID: NewID("pf", subject, stamp(now)), HoldOut: rules.HoldOut, StartedAt: now}
}

// Running reports whether conversations are still being held out.
func (p Proof) Running() bool { return p.ID != "" && p.Verdict == "" && !p.Stopped }

// HoldsOut draws a conversation's lot. A hash stands in for the dice, so that every
// machine and every replay draws the same, and each proof independently of the others.
func (p Proof) HoldsOut(unit string) bool {
	sum := sha256.Sum256([]byte(p.ID + "\x00" + unit))
	return float64(binary.BigEndian.Uint32(sum[:])) < p.HoldOut*(1<<32)
}

// Judge takes all of the proof's conversations, oldest first, and gives the verdict if one is due.
func (p *Proof) Judge(samples []Sample, rules ProofRules, now time.Time) {
	if !p.Running() {
		return
	}
	test := NewSequentialTest(p.HoldOut, rules)
	for i, sample := range samples {
		test = test.With(sample)
		if p.Verdict = test.Verdict(); p.Verdict != "" {
			p.EndedAt, samples = now, samples[:i+1]
			break
		}
	}
	p.Effect = MeasureEffect(samples)
	switch p.Verdict { // the test has ruled out the other side
	case Helps:
		p.Effect.High = min(p.Effect.High, max(p.Effect.Change(), 0))
	case Harms:
		p.Effect.Low = max(p.Effect.Low, min(p.Effect.Change(), 0))
	}
}

// Describe says in plain words what the proof shows. Before a verdict it claims nothing.
func (p Proof) Describe(rules ProofRules) string {
	e := p.Effect
	switch {
	case p.ID == "":
		return ""
	case p.Stopped:
		return fmt.Sprintf("proof stopped after %d turns, with no verdict", e.Turns())
	case p.Verdict == "" && !rules.Enabled:
		return fmt.Sprintf("proof paused at %d turns: holding out is switched off", e.Turns())
	case p.Verdict == "":
		return fmt.Sprintf("proof under way: %d of at most %d turns, %d conversations with it and %d without; no verdict yet",
			e.Turns(), rules.MaxTurns, e.With.Conversations, e.Without.Conversations)
	case !e.Measured():
		return fmt.Sprintf("%s: %d turns, in too few conversations to compare", p.Verdict, e.Turns())
	}
	return fmt.Sprintf("%s: corrections %s → %s (interval %s), %d turns",
		p.Verdict, Percent(e.Without.Rate()), Percent(e.With.Rate()), e.interval(), e.Turns())
}

func (e Effect) interval() string {
	low, high := int(math.Round(100*e.Low)), int(math.Round(100*e.High))
	switch {
	case high <= 0:
		return fmt.Sprintf("%d to %d points fewer", -high, -low)
	case low >= 0:
		return fmt.Sprintf("%d to %d points more", low, high)
	}
	return fmt.Sprintf("%d points fewer to %d more", -low, high)
}

// Prove takes all the conversations of d's proof. A directive that harms is retired.
func (d *Directive) Prove(samples []Sample, rules ProofRules, now time.Time) {
	if d.State != DirectiveActive || !d.Proof.Running() {
		return
	}
	d.Proof.Judge(samples, rules, now)
	if d.Proof.Verdict == Harms {
		d.retire(d.Proof.Describe(rules), now)
	} else if d.Proof.Verdict != "" {
		d.Receipt.VerdictAt = now
	}
}

// Provable reports whether l is one of ProofLanes.
func (l Lane) Provable() bool { return slices.Contains(ProofLanes(), l) }
