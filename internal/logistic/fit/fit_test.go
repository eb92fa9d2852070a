package fit_test

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/logistic"
	"github.com/tacit-memory/tacit/internal/logistic/fit"
)

func TestLogistic_FindsTheWeightsBehindTheLabels(t *testing.T) {
	random, truth := rand.New(rand.NewPCG(1, 2)), logistic.Weights{"always": -1, "two words": 2}
	examples := []fit.Example{{Features: []logistic.Feature{{Name: "once", Value: 1}}, Positive: true, Weight: 1}}
	for range 5000 {
		features := []logistic.Feature{{Name: "always", Value: 1}, {Name: "two words", Value: random.NormFloat64()}}
		examples = append(examples, fit.Example{Features: features, Positive: random.Float64() < 1/(1+math.Exp(-truth.LogOdds(features))), Weight: 1})
	}
	weights, err := fit.Logistic(examples, 0.1, 2)
	require.NoError(t, err)

	path := filepath.Join(t.TempDir(), "weights.txt")
	require.NoError(t, fit.Write(path, weights))
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.InDeltaMapValues(t, truth, logistic.Parse(string(file)), 0.15)
}
