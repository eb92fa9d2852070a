package recall

import (
	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/embed"
)

// minLikeness is how like a query a card must be for a search to show it without a word in common.
const minLikeness = 0.35

// meaning is what a model adds to an Index.
type meaning struct {
	model  *embed.Model
	blends embed.Matrix // by slot
	// studies is by slot, and nil once the index has held more than maxStudies cards.
	studies    map[int32]*study
	maxStudies int
}

// WithModel makes an index match by meaning too; a nil model changes nothing. Up to closeCards
// cards, the whole network reads prompts and cards. Past that, only its word vectors are used.
func WithModel(model *embed.Model, closeCards int) Option {
	return func(x *Index) {
		if model != nil {
			x.meaning = &meaning{model: model, studies: map[int32]*study{}, maxStudies: closeCards}
		}
	}
}

func (x *Index) putMeaning(slot int32, card domain.Card) {
	m := x.meaning
	m.blends.Set(int(slot), blendOf(m.model, x.entries[slot].terms, func(id termID) term { return x.terms[id] }))
	if len(m.studies) >= m.maxStudies {
		m.studies = nil
	}
	if m.studies != nil && card.Active() {
		m.studies[slot] = newStudy(m.model, card)
	}
}

func (m *meaning) remove(slot int32) {
	m.blends.Set(int(slot), make(embed.Vector, embed.Dimensions))
	delete(m.studies, slot)
}

// blendOf returns the blend of the terms that list stands for.
func blendOf[T any](model *embed.Model, list []T, termOf func(T) term) embed.Vector {
	return model.Blend(func(yield func([]embed.Token, float32) bool) {
		for _, item := range list {
			t, weight := termOf(item), float32(1)
			if t.kind == everyday {
				weight = everydayShare
			}
			if !yield(t.tokens, weight) {
				return
			}
		}
	})
}

func (x *Index) blend(terms []asked) embed.Vector {
	return blendOf(x.meaning.model, terms, func(t asked) term { return t.term })
}

// likeness returns, by slot, how like v each card's blend of words is.
func (x *Index) likeness(v embed.Vector) []float32 { return x.meaning.blends.Dots(v) }
