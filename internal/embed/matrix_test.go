package embed

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDots_AreExactAtEveryShape(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, value := range map[string]func() int8{
		"any":      func() int8 { return int8(random.IntN(255) - 127) },
		"extremes": func() int8 { return int8(127 - 254*random.IntN(2)) },
		"lowest":   func() int8 { return -127 },
	} {
		for _, width := range []int{7, 32, Dimensions, innerWidth} {
			for count := range 10 {
				values := make([]int8, (count+1)*width)
				for i := range values {
					values[i] = value()
				}
				vector, rows, want, got := values[:width], values[width:], make([]int32, count), make([]int32, count)
				for i, v := range rows {
					want[i/width] += int32(v) * int32(vector[i%width])
				}
				dots(got, rows, vector)
				require.Equal(t, want, got, "%s: %d rows of %d", name, count, width)
			}
		}
	}
}

func TestMatrix_KeepsLikenessAtAByteAValue(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var m Matrix
	vectors := make([]Vector, 131)
	for _, i := range random.Perm(len(vectors)) {
		vectors[i] = make(Vector, Dimensions)
		for j := range vectors[i] {
			vectors[i][j] = float32(random.NormFloat64())
		}
		m.Set(i, vectors[i].Unit())
	}
	for i, got := range m.Dots(vectors[0]) {
		require.InDelta(t, Likeness(vectors[0], vectors[i]), got, 0.003)
		require.InDelta(t, got, m.Dot(i, vectors[0]), 0.003)
	}
	m.Set(0, make(Vector, Dimensions))
	require.Zero(t, m.Dots(vectors[0])[0])
}

func TestTokenizer(t *testing.T) {
	require.Equal(t, []string{"cafe", "don", "'", "t", "a", "_", "b", "+", "支", "付", "x1"}, slices.Collect(split("Café\tDON'T a_b+支付x\u200b1")))

	v := newVocabulary([]byte("[PAD]\nun\nunder\n##do\n##s\ndo\n"))
	require.Equal(t, []Token{2, 3, 4}, v.appendWord(nil, "underdos"), "the longest piece goes first")
	require.Equal(t, []Token{5, unknownToken}, v.appendWord([]Token{5}, "undone"), "a word is known whole or not at all")
	require.Equal(t, []Token{unknownToken}, v.appendWord(nil, strings.Repeat("do", 51)))
}
