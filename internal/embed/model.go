// Package embed turns English text into vectors of meaning with all-MiniLM-L6-v2, on this machine.
//
// It offers two speeds. Read runs the whole network, which takes milliseconds. Blend adds up
// vectors that the network gave to single words when the model was pulled, which takes microseconds.
package embed

import (
	"iter"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/tphakala/simd/f32"

	"github.com/tacit-memory/tacit/domain"
)

// Model is safe for concurrent use.
type Model struct {
	vocabulary vocabulary
	network    *bert
	words      *Matrix // by token
	chores     *Matrix
}

// Passage is a text made ready for Read.
type Passage []Token

// The model finds any two texts of another language alike, so it reads a text only if
// enough of its words are known whole. The commonest English words count twice.
const (
	minEnglishShare       = 0.65
	commonTokens    Token = 2200
)

// Passage returns the first limit tokens of text, or nil if the text is not English.
func (m *Model) Passage(text string, limit int) Passage {
	tokens := Passage{startToken}
	var words, english int
	for word := range split(domain.Cut(text, limit*maxPieceBytes)) {
		before := len(tokens)
		if before > limit {
			break
		}
		tokens = m.vocabulary.appendWord(tokens, word)
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsLetter(first) {
			words++
			if first < utf8.RuneSelf && len(tokens) == before+1 {
				english++
				if len(word) > 1 && tokens[before] < commonTokens {
					english++
				}
			}
		}
	}
	if english == 0 || float64(english) < minEnglishShare*float64(words) {
		return nil
	}
	return append(tokens[:min(len(tokens), limit+1)], endToken)
}

// Read runs the network over p, and returns its gist: the unit vector of the whole.
func (m *Model) Read(p Passage) Vector { return mean(m.network.encode(p, len(p))).Unit() }

// Likeness returns the dot product of two vectors.
func Likeness(a, b Vector) float32 { return f32.DotProduct(a, b) }

// Spell returns the tokens of a lower-case word for Blend: none unless it is all ASCII letters.
func (m *Model) Spell(word string) []Token {
	for _, r := range word {
		if r < 'a' || r > 'z' {
			return nil
		}
	}
	return m.vocabulary.appendWord(nil, word)
}

// Blend returns the unit vector of words, each as Spell gives it and with its weight.
func (m *Model) Blend(words iter.Seq2[[]Token, float32]) Vector {
	sum, row := make(Vector, Dimensions), make(Vector, Dimensions)
	for word, weight := range words {
		for _, token := range word {
			m.words.unpack(row, int(token), weight/float32(math.Sqrt(float64(len(word)))))
			f32.Add(sum, sum, row)
		}
	}
	return sum.Unit()
}

// Routine returns how like v is to the prompts that call for no memory: small talk, general
// questions, and chores on the text at hand.
func (m *Model) Routine(v Vector) float32 {
	likeness := m.chores.Dots(v)
	slices.Sort(likeness)
	return f32.Mean(likeness[len(likeness)-2:])
}
