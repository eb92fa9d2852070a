package correction

import (
	_ "embed"
	"math"
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"github.com/tacit-memory/tacit/internal/logistic"
)

//go:generate go test -run TestFitWording -update
//go:embed wording.txt
var wordingFile string

var wordingWeights = sync.OnceValue(func() logistic.Weights { return logistic.Parse(wordingFile) })

// wording returns the log odds that tokens are a correction, by a logistic model of their phrases.
func wording(tokens []string) float64 { return wordingWeights().LogOdds(phrases(tokens)) }

// phrases returns each distinct short run of tokens, stemmed. One from a question starts with a question
// mark, since "is it broken?" and "it is broken" say different things. Early ones have the higher value,
// and the values make a unit vector, so that a long message weighs no more than a short one.
func phrases(tokens []string) []logistic.Feature {
	const longest, halvedAt = 3, 20 // in tokens
	var all []logistic.Feature
	stems, seen, squares := make([]string, len(tokens)), map[string]bool{}, 0.0
	for i, token := range tokens {
		env := snowballstem.NewEnv(token)
		english.Stem(env)
		stems[i] = env.Current()
		mood := ""
		if tokens[clauseEnd(tokens, i)-1] == question {
			mood = question
		}
		value := halvedAt / float64(halvedAt+i)
		for start := max(i+1-longest, 0); start <= i; start++ {
			if text := mood + strings.Join(stems[start:i+1], " "); !seen[text] {
				seen[text] = true
				all = append(all, logistic.Feature{Name: text, Value: value})
				squares += value * value
			}
		}
	}
	for i := range all {
		all[i].Value /= math.Sqrt(squares)
	}
	return append(all, logistic.Feature{Name: "(always)", Value: 1})
}
