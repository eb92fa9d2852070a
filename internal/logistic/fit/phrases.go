package fit

import (
	"math"
	"slices"

	"github.com/tacit-memory/tacit/internal/logistic"
)

// Phrases fits a model of words or phrases, most of which say nothing. Each is penalised the less, the
// more one-sided its use is, so the weight goes to those that carry over to other writers.
// What speaks for a negative example is scaled by against.
func Phrases(examples []Example, penalty, against float64, support int) (logistic.Weights, error) {
	scales := leanings(examples)
	for name, leaning := range scales {
		scales[name] = max(leaning, -leaning*against)
	}
	scaled := slices.Clone(examples)
	for i, e := range scaled {
		scaled[i].Features = slices.Clone(e.Features)
		for j, f := range e.Features {
			scaled[i].Features[j].Value *= scales[f.Name] + floor
		}
	}
	weights, err := Logistic(scaled, penalty, support)
	for name := range weights {
		weights[name] *= scales[name] + floor
	}
	return weights, err
}

// floor leaves some room to a feature that both sides have alike, such as the intercept.
const floor = 0.2

// leanings returns, for each feature, the logarithm of how much commoner it is among the positive examples.
func leanings(examples []Example) map[string]float64 {
	const unseen = 0.5 // added to each count
	type tally struct{ positive, negative float64 }
	var all tally
	tallies := map[string]tally{}
	for _, e := range examples {
		for _, f := range e.Features {
			t := tallies[f.Name]
			if e.Positive {
				t.positive, all.positive = t.positive+1, all.positive+1
			} else {
				t.negative, all.negative = t.negative+1, all.negative+1
			}
			tallies[f.Name] = t
		}
	}
	leanings := make(map[string]float64, len(tallies))
	for name, t := range tallies {
		leanings[name] = math.Log((t.positive + unseen) / all.positive / ((t.negative + unseen) / all.negative))
	}
	return leanings
}
