package domain

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// intervalLevel is wider than the 95% that the interval is meant to reach, because a test
// stops when the difference happens to look large. `make simulate` measures the coverage.
const intervalLevel = 0.99

// Arm sums the conversations on one side of a proof.
type Arm struct {
	Conversations int `json:"conversations"`
	Turns         int `json:"turns"`
	Corrected     int `json:"corrected"`
}

// Rate is the share of the arm's turns that were corrected.
func (a Arm) Rate() float64 { return rate(a.Corrected, a.Turns) }

func (a Arm) plus(s Sample) Arm {
	return Arm{a.Conversations + 1, a.Turns + s.Turns, a.Corrected + s.Corrected}
}

// Effect compares the two arms of a proof.
type Effect struct {
	With    Arm `json:"with"`
	Without Arm `json:"without"`
	// Low and High bound the change in the correction rate; below zero means fewer corrections.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Turns counts both arms.
func (e Effect) Turns() int { return e.With.Turns + e.Without.Turns }

// Change is the correction rate with the directive less the rate without.
func (e Effect) Change() float64 { return e.With.Rate() - e.Without.Rate() }

// Measured reports whether each arm has enough conversations for an interval.
func (e Effect) Measured() bool {
	return min(e.With.Conversations, e.Without.Conversations) >= minConversations
}

// MeasureEffect estimates the change in the correction rate, with the conversation as the unit.
func MeasureEffect(samples []Sample) Effect {
	var with, without []Sample
	for _, s := range samples {
		if s.Turns > 0 && s.HeldOut {
			without = append(without, s)
		} else if s.Turns > 0 {
			with = append(with, s)
		}
	}
	var e Effect
	var withVariance, withoutVariance float64
	e.With, withVariance = measureArm(with)
	e.Without, withoutVariance = measureArm(without)
	if e.Measured() {
		margin := mathext.NormalQuantile((1+intervalLevel)/2) * math.Sqrt(withVariance+withoutVariance)
		e.Low, e.High = max(e.Change()-margin, -1), min(e.Change()+margin, 1)
	}
	return e
}

// measureArm returns the variance of the arm's rate as it shows between conversations, and no less
// than that of independent turns, since a few conversations can agree by luck.
func measureArm(samples []Sample) (Arm, float64) {
	var arm Arm
	for _, s := range samples {
		arm = arm.plus(s)
	}
	if arm.Conversations < minConversations {
		return arm, 0
	}
	var squares float64
	for _, s := range samples {
		residual := float64(s.Corrected) - arm.Rate()*float64(s.Turns)
		squares += residual * residual
	}
	n, turns := float64(arm.Conversations), float64(arm.Turns)
	smoothed := rate(arm.Corrected+1, arm.Turns+2)
	return arm, max(squares/(turns*turns)*n/(n-1), smoothed*(1-smoothed)/turns)
}
