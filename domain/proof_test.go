package domain_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
)

// conversations returns n of five turns, every fourth held out, with the given corrections in each arm.
func conversations(n, with, without int) []domain.Sample {
	samples := make([]domain.Sample, n)
	for i := range samples {
		if samples[i] = (domain.Sample{Turns: 5, Corrected: with}); i%4 == 0 {
			samples[i] = domain.Sample{HeldOut: true, Turns: 5, Corrected: without}
		}
	}
	return samples
}

func TestProof_Verdicts(t *testing.T) {
	for want, samples := range map[string][]domain.Sample{
		`^helps: corrections 40% → 0% \(interval \d+ to \d+ points fewer\), \d+ turns$`:          conversations(200, 0, 2),
		`^harms: corrections 20% → 60% \(interval \d+ to \d+ points more\), \d+ turns$`:          conversations(200, 3, 1),
		`^unclear: corrections 20% → 20% \(interval \d+ points fewer to \d+ more\), 1000 turns$`: conversations(300, 1, 1),
		`^proof under way: 995 of at most 1000 turns, 149 conversations with it and 50 without`:  conversations(199, 1, 1),
		`^unclear: 2000 turns, in too few conversations`:                                         {{Turns: 2000, Corrected: 2000}},
	} {
		s := newSteered()
		d := s.learn(runTests)
		s.pass(d)
		d.Prove(samples, s.Rules.Proof, s.now)
		require.Regexp(t, want, d.Proof.Describe(s.Rules.Proof))
		require.Equal(t, d.Proof.Verdict == domain.Harms, d.State == domain.DirectiveRetired)

		s.fill()
		heldOut := false
		for i := range 50 {
			given := s.NewSection(fmt.Sprint(i), nil).Given
			heldOut = heldOut || len(given) > 0 && given[0].HeldOut
		}
		require.Equal(t, d.Proof.Verdict == "", heldOut, "only a running proof holds out")
	}
}

// Whatever the conversations were like, the chance over all ways to draw their lots of a false verdict is at most Alpha.
func TestProof_FalseVerdictsAreRareOnAnyHistory(t *testing.T) {
	rules := domain.ProofRules{HoldOut: 0.25, Alpha: 0.05, MaxTurns: 200}
	history := []domain.Sample{
		{Turns: 9}, {Turns: 9, Corrected: 9}, {Turns: 30}, {Turns: 2, Corrected: 1}, {Turns: 20, Corrected: 15}, {Turns: 12}, {Turns: 12, Corrected: 8},
		{Turns: 15}, {Turns: 15, Corrected: 14}, {Turns: 25}, {Turns: 10, Corrected: 9}, {Turns: 20}, {Turns: 20, Corrected: 18},
	}
	chance := map[domain.ProofVerdict]float64{}
	for lots := range 1 << len(history) {
		held := 0.0
		for i := range history {
			if history[i].HeldOut = lots>>i&1 == 1; history[i].HeldOut {
				held++
			}
		}
		proof := domain.NewProof("d", rules, time.Time{})
		proof.Judge(history, rules, time.Time{})
		chance[proof.Verdict] += math.Pow(0.25, held) * math.Pow(0.75, float64(len(history))-held)
	}
	for _, verdict := range []domain.ProofVerdict{domain.Helps, domain.Harms} {
		require.Positive(t, chance[verdict])
		require.LessOrEqual(t, chance[verdict], rules.Alpha)
	}
}

func TestProof_LotsAreAQuarterAndIndependent(t *testing.T) {
	rules := domain.DefaultSteeringRules().Proof
	a, b := domain.NewProof("a", rules, time.Time{}), domain.NewProof("b", rules, time.Time{})
	var first, both float64
	const n = 20000
	for i := range n {
		if unit := fmt.Sprint(i); a.HoldsOut(unit) {
			if first++; b.HoldsOut(unit) {
				both++
			}
		}
	}
	require.InDelta(t, 0.25, first/n, 0.01)
	require.InDelta(t, 0.0625, both/n, 0.006)
}

func TestProof_IsOfOneWordingAndOfTypedDirectivesOnlyOnRequest(t *testing.T) {
	s := newSteered()
	d := s.learn(runTests)
	own, err := s.Add(reuse, "", s.now)
	require.NoError(t, err)
	s.pass(d)
	require.False(t, own.Proof.Running())
	require.NoError(t, s.StartProof(own.ID, s.now))
	require.True(t, own.Proof.Running())

	first := d.Proof.ID
	s.distill("", domain.DirectiveDraft{ID: d.ID, Text: "Test each change."})
	require.True(t, d.Proof.Running())
	require.NotEqual(t, first, d.Proof.ID)

	s.Rules.Proof.Enabled = false
	for i := range 50 {
		require.Len(t, s.NewSection(fmt.Sprint(i), nil).Directives(), 2)
	}
	require.NoError(t, s.StopProof(d.ID, s.now))
	s.Rules.Proof.Enabled = true
	s.fill()
	require.False(t, d.Proof.Running(), "a stopped proof does not start again by itself")
}
