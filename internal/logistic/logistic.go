// Package logistic applies the small logistic models that Tacit ships as text files.
package logistic

import (
	"strconv"
	"strings"
)

// Feature is one thing measured of an example.
type Feature struct {
	Name  string
	Value float64
}

// Weights are by the name of a feature.
type Weights map[string]float64

// Parse reads a weight, a tab and a name from each line. A line without a tab is a comment.
func Parse(file string) Weights {
	weights := make(Weights, strings.Count(file, "\n"))
	for line := range strings.Lines(file) {
		if weight, name, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			weights[name], _ = strconv.ParseFloat(weight, 64) // the files are generated
		}
	}
	return weights
}

// LogOdds returns how likely an example with these features is to be a positive one.
func (w Weights) LogOdds(features []Feature) float64 {
	sum := 0.0
	for _, f := range features {
		sum += w[f.Name] * f.Value
	}
	return sum
}
