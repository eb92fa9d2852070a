package recall

import (
	"math"
	"unicode/utf8"
)

// Evidence is counted in rare, telling words that a text shares with a card's headline.
// These are the shares of one such word that other matches earn.
const (
	commonEvidence = 0.35 // an everyday or chore word
	pairEvidence   = 0.6  // two CJK characters, which may straddle two words
	textEvidence   = 0.6  // a word outside the headline
)

// evidence returns, by slot, what each card shares with terms.
func (x *Index) evidence(terms []asked) []float32 {
	evidence := make([]float32, len(x.entries))
	for _, t := range rarest(terms) {
		weight := x.evidenceOf(t.term)
		for _, p := range t.postings {
			if p.marks&inHeadline != 0 {
				evidence[p.slot] += weight
			} else {
				evidence[p.slot] += weight * textEvidence
			}
		}
	}
	return evidence
}

func (x *Index) evidenceOf(t term) float32 { return worth(t) * x.rarity(t) }

// worth is what a term says before any card is seen.
func worth(t term) float32 {
	if t.kind == grammar {
		return 0
	}
	weight := float32(1)
	if first, _ := utf8.DecodeRuneInString(t.stem); isCJK(first) {
		weight = pairEvidence
	}
	if t.kind != telling {
		weight *= commonEvidence
	}
	return weight
}

// rarity is 1 for a term of one card, and nears 0 for one that all of many cards hold.
// Fifty imagined cards keep two real ones from making a word common.
func (x *Index) rarity(t term) float32 {
	return 1 - log(float32(max(1, t.holders)))/log(float32(x.active+50))
}

func log(x float32) float32 { return float32(math.Log(float64(x))) }
