package correction

import (
	_ "embed"
	"math"
	"strconv"
	"strings"
	"sync"
)

//go:generate go test -run TestWordingWeightsFollowFromExamples -update
//go:embed wording.txt
var wordingFile string

var wordingWeights = sync.OnceValue(func() map[string]float64 {
	weights := map[string]float64{}
	for line := range strings.Lines(wordingFile) {
		if weight, text, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			weights[text], _ = strconv.ParseFloat(weight, 64) // a test checks the file
		}
	}
	return weights
})

// wording returns the log odds that tokens are a correction, by a logistic model of their phrases.
func wording(tokens []string) float64 { return logOdds(wordingWeights(), phrases(tokens)) }

func logOdds(weights map[string]float64, phrases []phrase) float64 {
	sum := 0.0
	for _, p := range phrases {
		sum += weights[p.text] * p.prominence
	}
	return sum
}

// phrase is a short run of tokens. One from a question starts with a question mark, since
// "is it broken?" and "it is broken" say different things.
type phrase struct {
	text       string
	prominence float64
}

// phrases returns each distinct phrase of tokens. Early ones are the more prominent, and the
// prominences make a unit vector, so that a long message weighs no more than a short one.
func phrases(tokens []string) []phrase {
	const longest, halvedAt = 3, 20 // in tokens
	var all []phrase
	seen, squares := map[string]bool{}, 0.0
	for i := range tokens {
		mood := ""
		if tokens[clauseEnd(tokens, i)-1] == question {
			mood = question
		}
		prominence := halvedAt / float64(halvedAt+i)
		for start := max(i+1-longest, 0); start <= i; start++ {
			if text := mood + strings.Join(tokens[start:i+1], " "); !seen[text] {
				seen[text] = true
				all = append(all, phrase{text, prominence})
				squares += prominence * prominence
			}
		}
	}
	for i := range all {
		all[i].prominence /= math.Sqrt(squares)
	}
	return all
}
