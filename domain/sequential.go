package domain

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Sample is one conversation of a proof, with its forks.
type Sample struct {
	HeldOut          bool
	Turns, Corrected int
}

// These shape the bets. Bad values would make the test slow, never wrong.
const (
	betOddsRatio   = 2.4 // about a halving, or a doubling, of corrections
	betCorrelation = 0.1 // between the turns of one conversation
	priorRate      = 0.2
	priorTurns     = 10
)

// minConversations is how many each arm needs before there is a comparison to show.
const minConversations = 3

// SequentialTest is a test by betting. For each conversation, two gamblers see how it went and bet on
// whether it was held out: one believes that the directive helps, the other that it harms. The odds
// are those of the lot, so if the directive does nothing the game is fair however the user's rate
// drifts, and by Ville's inequality a gambler's wealth ever reaches 1/Alpha with a chance of at most Alpha.
type SequentialTest struct {
	holdOut float64
	rules   ProofRules
	// helps and harms are the logarithms of the gamblers' wealth.
	helps, harms  float64
	with, without Arm
	// turns and corrected pool both arms, discounted for the likeness of a conversation's turns.
	turns, corrected float64
}

// NewSequentialTest returns a test that has seen no conversation.
func NewSequentialTest(holdOut float64, rules ProofRules) SequentialTest {
	return SequentialTest{holdOut: holdOut, rules: rules, turns: priorTurns, corrected: priorTurns * priorRate}
}

// With returns the test after one more conversation.
func (t SequentialTest) With(s Sample) SequentialTest {
	if s.Turns == 0 {
		return t
	}
	t.helps += t.bet(s, 1/betOddsRatio)
	t.harms += t.bet(s, betOddsRatio)
	weight := 1 / (1 + betCorrelation*float64(s.Turns-1))
	t.turns += weight * float64(s.Turns)
	t.corrected += weight * float64(s.Corrected)
	if s.HeldOut {
		t.without = t.without.plus(s)
	} else {
		t.with = t.with.plus(s)
	}
	return t
}

// Verdict is empty while the test goes on.
func (t SequentialTest) Verdict() ProofVerdict {
	enough := min(t.with.Conversations, t.without.Conversations) >= minConversations
	turns := t.with.Turns + t.without.Turns
	// Most false verdicts would come early, so the goal starts higher and falls to 1/Alpha at the last turn.
	// The slack also pays for judging conversations that are still going on.
	early := max(float64(t.rules.MaxTurns)/float64(turns), 1)
	switch goal := math.Log(math.Sqrt(early) / t.rules.Alpha); {
	case enough && t.harms >= goal:
		return Harms
	case enough && t.helps >= goal:
		return Helps
	case turns >= t.rules.MaxTurns:
		return Unclear
	}
	return ""
}

// bet returns the log of the factor by which a gambler's wealth changes. Believing that the directive
// multiplies the odds of a correction by oddsRatio, they stake on each arm the chance they give it.
func (t SequentialTest) bet(s Sample, oddsRatio float64) float64 {
	pooled := t.corrected / (t.turns - t.corrected)
	without := logLikelihood(s, pooled*math.Pow(oddsRatio, t.holdOut-1))
	with := logLikelihood(s, pooled*math.Pow(oddsRatio, t.holdOut))
	ratio := math.Exp(with - without)
	fair := t.holdOut + (1-t.holdOut)*ratio
	if s.HeldOut {
		return -math.Log(fair)
	}
	return math.Log(ratio / fair)
}

// logLikelihood is that of a beta-binomial conversation at the given odds of a correction, less a constant.
func logLikelihood(s Sample, odds float64) float64 {
	const spread = 1/betCorrelation - 1
	a, b := spread*odds/(1+odds), spread/(1+odds)
	return mathext.Lbeta(a+float64(s.Corrected), b+float64(s.Turns-s.Corrected)) - mathext.Lbeta(a, b)
}
