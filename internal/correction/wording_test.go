package correction

import (
	"flag"
	"maps"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/correction/correctiontest"
	"github.com/tacit-memory/tacit/internal/logistic"
	"github.com/tacit-memory/tacit/internal/logistic/fit"
)

var update = flag.Bool("update", false, "write wording.txt from the examples in testdata")

// slightWeight is too little to earn a phrase its place in the file.
const slightWeight = 0.15

func TestFitWording(t *testing.T) {
	weights := train(t, readExamples(t, "*"))
	if *update {
		maps.DeleteFunc(weights, func(_ string, weight float64) bool { return math.Abs(weight) < slightWeight })
		require.NoError(t, fit.Write("wording.txt", weights))
		return
	}
	for text, weight := range weights {
		if shipped, ok := wordingWeights()[text]; ok || math.Abs(weight) > 2*slightWeight {
			require.InDelta(t, weight, shipped, 0.05, "%q: run go generate", text)
		}
	}
}

func TestWording_CarriesOverToAnotherWriter(t *testing.T) {
	weights := train(t, readExamples(t, "[^t]*"))
	var flagged, corrections, both float64
	for _, e := range readExamples(t, "teams") {
		flags := weights.LogOdds(e.Features) > 0
		if flags {
			flagged++
		}
		if e.Positive {
			corrections++
		}
		if flags && e.Positive {
			both++
		}
	}
	assert.Greater(t, 2*both/(flagged+corrections), 0.7, "F1")
}

func train(t *testing.T, examples []fit.Example) logistic.Weights {
	t.Helper()
	const penalty, against, support = 0.25, 0.4, 3
	weights, err := fit.Phrases(examples, penalty, against, support)
	require.NoError(t, err)
	return weights
}

func readExamples(t *testing.T, pattern string) []fit.Example {
	t.Helper()
	var examples []fit.Example
	for _, e := range correctiontest.Examples(t, pattern) {
		examples = append(examples, fit.Example{Features: phrases(messageCues().meant(tokenise(e.Message))), Positive: e.Corrects, Weight: 1})
	}
	return examples
}
