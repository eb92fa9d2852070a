package recall

import (
	"slices"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/embed"
)

// minLikeness is how like a query a card must be for a search to show it without a word in common.
const minLikeness = 0.35

// How blended word vectors count toward a whisper.
const (
	// evidenceLikeness is the likeness that one word of evidence is worth in choosing a shortlist.
	evidenceLikeness = 0.1
	kinshipEvidence  = 3
	usualKinship     = 0.13
)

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
	m, sum := x.meaning, make(embed.Vector, embed.Dimensions)
	for _, id := range x.entries[slot].terms {
		m.add(sum, x.terms[id])
	}
	m.blends.Set(int(slot), sum.Unit())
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

func (m *meaning) add(sum embed.Vector, t term) {
	weight := float32(1)
	if t.kind == everyday {
		weight = everydayShare
	}
	m.model.Blend(sum, t.tokens, weight)
}

func (x *Index) blend(terms []asked) embed.Vector {
	sum := make(embed.Vector, embed.Dimensions)
	for _, t := range terms {
		x.meaning.add(sum, t.term)
	}
	return sum.Unit()
}

// likeness returns, by slot, how like v each card's blend of words is.
func (x *Index) likeness(v embed.Vector) []float32 { return x.meaning.blends.Dots(v) }

// promise ranks cards for a close reading, which can find what shares no word with the prompt.
func (x *Index) promise(terms []asked, evidence []float32) []float32 {
	promise := x.likeness(x.blend(terms))
	for slot := range promise {
		promise[slot] += evidenceLikeness * evidence[slot]
	}
	return promise
}

// kinship returns the evidence that a card gains or loses by being more or less like a prompt than
// routine prompts are. It stands in for a close reading where there are too many cards for one.
func (x *Index) kinship(terms []asked) func(slot int32) float32 {
	blend := x.blend(terms)
	routine := x.meaning.model.Routine(blend)
	return func(slot int32) float32 {
		if !slices.ContainsFunc(terms, func(t asked) bool { return len(t.tokens) > 0 }) {
			return 0
		}
		return max(-certainty, kinshipEvidence*(x.meaning.blends.Dot(int(slot), blend)-routine-usualKinship))
	}
}
