package domain

import "slices"

// mixedDetectors stands for the version in a stretch that more than one detector marked.
const mixedDetectors = -1

// Stretch is a run of turns, counted in both ways that corrections are marked.
// The user's own marks overrule in either.
type Stretch struct {
	Detected Tally `json:"detected"`
	// Detector is the version that marked all of it.
	Detector int `json:"detector,omitempty"`
	// Observed is set only if the observer judged every turn that has a message to judge.
	Observed Tally `json:"observed,omitzero"`
}

// NewStretch counts scores.
func NewStretch(scores []Score) Stretch {
	var s Stretch
	if !slices.ContainsFunc(scores, Score.awaitsObserver) {
		s.Observed = Count(scores)
	}
	unobserved := slices.Clone(scores)
	for i, score := range scores {
		unobserved[i].Marks.Observer = nil
		if i == 0 {
			s.Detector = score.Detector
		} else if s.Detector != score.Detector {
			s.Detector = mixedDetectors
		}
	}
	s.Detected = Count(unobserved)
	return s
}

func (s Score) awaitsObserver() bool {
	return (s.Followed || s.Marks.Detector) && s.Marks.Observer == nil && s.Marks.User == nil
}

// Comparison is two stretches side by side.
type Comparison struct {
	Before, After Tally
	// MarksDiffer says that no marks were made the same way in both, so that their corrections must not be compared.
	MarksDiffer bool
}

// Compare counts two stretches the same way: by the observer if it judged all of both, else by the detector.
func Compare(before, after Stretch) Comparison {
	if before.Observed.Turns > 0 && after.Observed.Turns > 0 {
		return Comparison{Before: before.Observed, After: after.Observed}
	}
	c := Comparison{Before: before.Detected, After: after.Detected}
	c.MarksDiffer = c.Before.Turns > 0 && c.After.Turns > 0 && (before.Detector != after.Detector || before.Detector == mixedDetectors)
	return c
}
