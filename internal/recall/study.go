package recall

import (
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/embed"
)

// How many tokens the network reads.
const (
	cardTokens   = 96
	promptTokens = 48
)

// studyTime is how long a prompt may spend on cards that Warm has not reached.
// Those left over are judged by their words.
const studyTime = 70 * time.Millisecond

// What counts in a close reading, beside how much more like the card a prompt is than like routine prompts.
const (
	coverageWeight = 0.9  // each of the prompt's words has its like in the card
	oneWordWeight  = 0.6  // against: one word of the card accounts for the likeness
	nameWeight     = 0.07 // a name in common
	choreWeight    = 0.06 // against: a chore word
	// These two bring the sum to the scale of evidence, so that one bar serves both.
	evidencePerLikeness = 6
	evidenceAtZero      = 0.63
)

// crowding is what a close reading needs beyond the bar. Among many cards, a chance
// likeness is commoner than a chance match of words.
func crowding(cards int) float32 { return float32(0.25 * math.Log(max(1, float64(cards)/50))) }

// study is the network's reading of a card, made when it is first needed.
type study struct {
	read func() embed.Reading
	done atomic.Bool
}

// newStudy returns nil for a card that the model cannot read.
func newStudy(model *embed.Model, card domain.Card) *study {
	var sentences []string
	for _, text := range texts(card) {
		if text != "" && !slices.Contains(sentences, text) {
			sentences = append(sentences, text)
		}
	}
	passage := model.Passage(strings.Join(sentences, ". "), cardTokens)
	if passage == nil {
		return nil
	}
	s := &study{}
	s.read = sync.OnceValue(func() embed.Reading {
		defer s.done.Store(true)
		return model.Read(passage, isContent)
	})
	return s
}

func isContent(piece string) bool { return len(piece) > 1 && !isStopWord(piece) }

// readClosely scores again those candidates that the model can compare with prompt.
func (x *Index) readClosely(prompt string, candidates []candidate) {
	if !slices.ContainsFunc(candidates, func(c candidate) bool { return c.study != nil }) {
		return
	}
	model, began := x.meaning.model, time.Now()
	passage := model.Passage(prompt, promptTokens)
	if passage == nil {
		return
	}
	reading := model.Read(passage, isContent)
	routine := model.Routine(reading.Gist)
	for i, c := range candidates {
		if c.study == nil || !c.study.done.Load() && time.Since(began) > studyTime {
			continue
		}
		card := c.study.read()
		score := embed.Likeness(reading.Gist, card.Gist) - routine +
			coverageWeight*coverage(reading.Matches(card)) -
			oneWordWeight*slices.Max(append(card.Words.Dots(reading.Gist), 0)) +
			nameWeight*c.name - choreWeight*c.chores
		candidates[i].Score = float64(evidenceAtZero + evidencePerLikeness*score - c.closeBar)
	}
}

// coverage is the mean of matches, with an imagined miss so that one word cannot cover a card.
func coverage(matches []float32) float32 {
	var sum float32
	for _, match := range matches {
		sum += match
	}
	return sum / float32(len(matches)+1)
}
