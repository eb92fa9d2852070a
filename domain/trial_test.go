package domain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
)

func TestTrial_Verdicts(t *testing.T) {
	for name, tt := range map[string]struct {
		before, during []domain.Score
		state          domain.DirectiveState
		reason         string
	}{
		"nine turns decide nothing":       {scores(20, 0, 0), scores(9, 9, 9), domain.DirectiveCandidate, ""},
		"exactly 15 points survives":      {scores(20, 1, 0), scores(10, 2, 0), domain.DirectiveActive, ""},
		"20 points retires":               {scores(20, 2, 0), scores(10, 3, 0), domain.DirectiveRetired, "corrections rose 10% → 30%"},
		"exactly 30 messy points survive": {scores(20, 0, 2), scores(10, 0, 4), domain.DirectiveActive, ""},
		"35 messy points retire":          {scores(20, 0, 1), scores(10, 0, 4), domain.DirectiveRetired, "messy turns rose 5% → 40%"},
		"later turns do not count":        {scores(20, 0, 0), append(scores(10, 0, 0), scores(5, 5, 5)...), domain.DirectiveActive, ""},
		"a short baseline is its own":     {scores(4, 2, 0), scores(10, 6, 0), domain.DirectiveActive, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var d domain.Directive
			d.BeginTrial(tt.before, time.Unix(1, 0))
			for range 2 {
				d.Grade(tt.during, domain.DefaultSteeringRules().Trial, time.Unix(2, 0))
				require.Equal(t, tt.state, d.State)
				require.Equal(t, tt.reason, d.Reason)
			}
		})
	}
}

func TestTrial_ALateCorrectionCountsWithinTheWindow(t *testing.T) {
	for late, want := range map[time.Duration]domain.DirectiveState{time.Hour: domain.DirectiveRetired, 25 * time.Hour: domain.DirectiveActive} {
		s := newSteered()
		d := s.learn(runTests)
		d.Grade(scores(10, 2, 0), s.Rules.Trial, s.now)
		require.Equal(t, domain.DirectiveActive, d.State)
		d.Grade(scores(11, 3, 0), s.Rules.Trial, s.now.Add(late))
		require.Equal(t, want, d.State)
	}
}

// observed has the observer judge all, and find the first few corrected.
func observed(all []domain.Score, corrected int) []domain.Score {
	for i := range all {
		all[i].Marks.Observer = new(i < corrected)
	}
	return all
}

// upgraded has a later detector mark the last few.
func upgraded(all []domain.Score, last int) []domain.Score {
	for i := range last {
		all[len(all)-1-i].Detector = 1
	}
	return all
}

func TestTrial_ComparesOnlyMarksMadeTheSameWay(t *testing.T) {
	overruled := scores(10, 5, 0)
	for i := range 4 {
		overruled[i].Marks.User = new(false)
	}
	for name, tt := range map[string]struct {
		before, during []domain.Score
		want           domain.DirectiveState
	}{
		"the observer read only the trial":  {scores(20, 0, 0), observed(scores(10, 0, 0), 5), domain.DirectiveActive},
		"the observer read both":            {observed(scores(20, 0, 0), 0), observed(scores(10, 0, 0), 5), domain.DirectiveRetired},
		"the observer cleared both":         {observed(scores(20, 0, 0), 0), observed(scores(10, 5, 0), 0), domain.DirectiveActive},
		"the detector changed in mid-trial": {scores(20, 0, 0), upgraded(scores(10, 5, 0), 1), domain.DirectiveActive},
		"it changed in the baseline":        {upgraded(scores(20, 0, 0), 19), upgraded(scores(10, 5, 0), 10), domain.DirectiveActive},
		"it changed before both":            {upgraded(scores(20, 0, 0), 20), upgraded(scores(10, 5, 0), 10), domain.DirectiveRetired},
		"messy turns count across a change": {scores(20, 0, 0), upgraded(scores(10, 0, 5), 10), domain.DirectiveRetired},
		"so do the observer's marks":        {observed(scores(20, 0, 0), 0), observed(upgraded(scores(10, 0, 0), 10), 5), domain.DirectiveRetired},
		"the user overrules":                {scores(20, 0, 0), overruled, domain.DirectiveActive},
	} {
		var d domain.Directive
		d.BeginTrial(tt.before, time.Unix(1, 0))
		d.Grade(tt.during, domain.DefaultSteeringRules().Trial, time.Unix(2, 0))
		require.Equal(t, tt.want, d.State, name)
	}
}
