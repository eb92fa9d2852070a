package recall

import (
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

// A prompt may spend studyTime on the likeliest of the cards that Warm has not reached.
// Those left over are judged by their words.
const (
	studyTime  = 70 * time.Millisecond
	studyCards = 32
)

// evidenceLikeness is the likeness that one word of evidence is worth in choosing the cards to read first.
const evidenceLikeness = 0.1

// study is the network's reading of a card, made when it is first needed.
type study struct {
	gist func() embed.Vector
	done atomic.Bool
}

// newStudy returns nil for a card that the model cannot read.
func newStudy(model *embed.Model, card domain.Card) *study {
	var sentences []string
	for _, text := range texts(card) {
		if text = strings.TrimSuffix(text, "."); text != "" && !slices.Contains(sentences, text) {
			sentences = append(sentences, text)
		}
	}
	passage := model.Passage(strings.Join(sentences, ". "), cardTokens)
	if passage == nil {
		return nil
	}
	s := &study{}
	s.gist = sync.OnceValue(func() embed.Vector {
		defer s.done.Store(true)
		return model.Read(passage)
	})
	return s
}

// readClosely returns the gist of the prompt in q, or nil if there is no card to compare it with.
func (x *Index) readClosely(q Query) embed.Vector {
	studies, began := x.likeliestStudies(q), time.Now()
	if len(studies) == 0 {
		return nil
	}
	passage := x.meaning.model.Passage(q.Text, promptTokens)
	if passage == nil {
		return nil
	}
	for _, s := range studies {
		if time.Since(began) < studyTime {
			s.gist()
		}
	}
	return x.meaning.model.Read(passage)
}

func (x *Index) likeliestStudies(q Query) []*study {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if x.meaning == nil || len(x.meaning.studies) == 0 {
		return nil
	}
	terms, foreign := x.askPrompt(q.Text)
	if foreign || !slices.ContainsFunc(terms, func(t asked) bool { return t.kind == telling }) {
		return nil
	}
	promise := x.likeness(x.blend(terms))
	for slot, evidence := range x.evidence(terms) {
		promise[slot] += 1 + evidenceLikeness*evidence // above zero, however unlike
	}
	var studies []*study
	for _, s := range x.best(q, promise, studyCards) {
		if study := x.meaning.studies[s.slot]; study != nil {
			studies = append(studies, study)
		}
	}
	return studies
}

// gistOf returns nil unless the network has read the card at slot.
func (x *Index) gistOf(slot int32) embed.Vector {
	if x.meaning == nil {
		return nil
	}
	if s := x.meaning.studies[slot]; s != nil && s.done.Load() {
		return s.gist()
	}
	return nil
}

// gistLikenesses returns, by slot, how like gist each card is that the network has read.
func (x *Index) gistLikenesses(gist embed.Vector) []float32 {
	if gist == nil {
		return nil
	}
	likeness := make([]float32, len(x.entries))
	for slot := range x.meaning.studies {
		if card := x.gistOf(slot); card != nil {
			likeness[slot] = embed.Likeness(gist, card)
		}
	}
	return likeness
}
