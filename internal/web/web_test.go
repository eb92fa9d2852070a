package web

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDiffWords_HoldsBothTextsWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"fix", "the", "cart", " ", " ", "  ", "\n", "测试", "a.go", "👍", "<b>"}
	text := func() string {
		var b strings.Builder
		for range random.IntN(300) {
			b.WriteString(parts[random.IntN(len(parts))])
		}
		return b.String()
	}
	for range 200 {
		before, after := text(), text()
		var a, b strings.Builder
		for _, p := range diffWords(before, after) {
			a.WriteString(p.Same + p.Removed)
			b.WriteString(p.Same + p.Added)
		}
		require.Equal(t, before, a.String())
		require.Equal(t, after, b.String())
	}
}

func TestPlot_StaysInItsAreaAndShowsZero(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		scale := []float64{0, 0.001, 1, -1, 3e6}[random.IntN(5)]
		readings := make([]reading, 1+random.IntN(5))
		for i := range readings {
			readings[i] = reading{x: float64(i), y: scale * random.Float64()}
		}
		p := newPlot("", readings, compact)
		zeros := 0
		for _, m := range append(p.Dots, p.Rules...) {
			require.True(t, m.X >= 0 && m.X <= 100 && m.Y >= 0 && m.Y <= 100, "%+v", m)
			if m.Zero {
				zeros++
			}
		}
		require.Equal(t, 1, zeros)
		require.LessOrEqual(t, len(p.Rules), 6)
	}
}

func TestEndpoint_HidesWhereAKeyCanBe(t *testing.T) {
	for address, shown := range map[string]string{
		"":                               "",
		"http://localhost:11434/v1":      "http://localhost:11434/v1",
		"https://me:hunter2@llm.test/v1": "https://••••@llm.test/v1",
		"https://llm.test/v1?key=abc":    "https://llm.test/v1?••••",
		"me:hunter2@llm.test":            "••••",
	} {
		field := endpoint(&address)
		require.Equal(t, shown, field.Value)
		require.Equal(t, strings.Contains(shown, hidden), field.set(shown+"x") != nil, "what hides a part is not saved as it is shown")
	}
}
