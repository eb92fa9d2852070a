package recall

import (
	"math"
	"slices"

	"github.com/tacit-memory/tacit/domain"
)

// Diverse picks up to n candidates that are like anchor and unlike each other, the best first.
// relevanceShare is λ of maximal marginal relevance: what likeness to the anchor counts against novelty.
func Diverse(anchor domain.Card, candidates []domain.Card, n int, relevanceShare float64) []domain.Card {
	type option struct {
		card                  domain.Card
		terms                 Terms
		relevance, redundancy float64
	}
	anchorTerms := termsOf(anchor)
	options := make([]option, len(candidates))
	for i, card := range candidates {
		terms := termsOf(card)
		options[i] = option{card: card, terms: terms, relevance: terms.jaccard(anchorTerms)}
	}
	var picked []domain.Card
	for len(picked) < n && len(options) > 0 {
		best, bestGain := 0, math.Inf(-1)
		for i, o := range options {
			if gain := relevanceShare*o.relevance - (1-relevanceShare)*o.redundancy; gain > bestGain {
				best, bestGain = i, gain
			}
		}
		pick := options[best]
		picked, options = append(picked, pick.card), slices.Delete(options, best, best+1)
		for i, o := range options {
			options[i].redundancy = max(o.redundancy, o.terms.jaccard(pick.terms))
		}
	}
	return picked
}

func termsOf(card domain.Card) Terms {
	var all []string
	for _, text := range texts(card) {
		all = append(all, text)
	}
	return TermsOf(all...)
}
