package recall

import (
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// BM25's constants. Cards repeat themselves and differ little in length, so both count for little.
const (
	saturation = 0.8
	lengthBias = 0.3
)

// What other signs count for in a search, as shares of a word that one card alone holds.
const (
	everydayShare = 0.6
	periodShare   = 0.8
	meaningShare  = 1.0
)

// searchDepth is how many of the best cards are ranked again beside their neighbours.
const searchDepth = 40

// sitting is how far apart two cards can be and still come from one stretch of talk.
const sitting = time.Hour

// Search returns the cards that best match q, the best first.
func (x *Index) Search(q Query) []Hit {
	x.mu.RLock()
	defer x.mu.RUnlock()
	text, when := findPeriod(ends(q.Text, maxQueryBytes), q.Now)
	terms := x.ask(text)
	if when != nil {
		terms = x.ask(text + " " + when.words)
	}
	terms = append(terms, x.pairsHolding(terms)...)
	held := rarest(terms)

	scores := make([]float32, len(x.entries))
	for _, t := range held {
		weight := x.searchWeight(t.term)
		for _, p := range t.postings {
			scores[p.slot] += weight * x.strength(p)
		}
	}
	if x.meaning != nil {
		for slot, likeness := range x.likeness(x.blend(terms)) {
			if scores[slot] > 0 || likeness >= minLikeness {
				scores[slot] += meaningShare * max(0, likeness)
			}
		}
	}
	if when != nil {
		hasSubject := x.namesSubject(text)
		for slot, score := range scores {
			if score > 0 || !hasSubject { // "what did we decide last week" asks for all of it
				scores[slot] += periodShare * when.holds(x.entries[slot].since)
			}
		}
	}
	found := x.withNeighbours(q, x.best(q, scores, max(q.Limit, searchDepth)), scores)
	for i, s := range found {
		found[i].score += x.borrowed(q, s.slot, held)
	}
	return x.hits(highest(found, q.Limit), terms)
}

// namesSubject reports whether text has a telling word that some card holds.
func (x *Index) namesSubject(text string) bool {
	return slices.ContainsFunc(x.ask(withoutCommonChinese(text)), func(t asked) bool { return t.kind == telling && len(t.postings) > 0 })
}

// pairsHolding returns the CJK pairs that hold the character which is all of a query.
// Among other words, a lone character is mostly a particle.
func (x *Index) pairsHolding(terms []asked) (pairs []asked) {
	if len(terms) != 1 {
		return nil
	}
	lone, size := utf8.DecodeRuneInString(terms[0].stem)
	if size < len(terms[0].stem) || !isCJK(lone) {
		return nil
	}
	for id, t := range x.terms {
		if len(t.stem) > size && strings.ContainsRune(t.stem, lone) {
			pairs = append(pairs, asked{t.stem, termID(id), t})
		}
	}
	return pairs
}

// searchWeight is a term's inverse document frequency, scaled so that the rarest has 1.
func (x *Index) searchWeight(t term) float32 {
	idf := func(holders int) float64 {
		return math.Log(1 + (float64(max(1, x.active)-holders)+0.5)/(float64(holders)+0.5))
	}
	weight := float32(idf(max(1, t.holders)) / idf(1))
	if t.kind != telling {
		weight *= everydayShare
	}
	return weight
}

// strength is BM25's measure, below 1, of how much a card is about a term.
func (x *Index) strength(p posting) float32 {
	count := float32(p.count)
	if p.marks&inHeadline != 0 {
		count++
	}
	length := x.lengths[p.slot] * float32(len(x.slots)) / float32(x.length)
	return count / (count + saturation*(1-lengthBias+lengthBias*length))
}

// neighbour is a card's place in the order of recording, relative to another,
// and the share of its words that it lends to that one.
type neighbour struct {
	offset int32
	share  float32
}

// What was said just before sets the subject more than what follows.
func neighbours() [4]neighbour {
	return [...]neighbour{{-2, 0.5}, {-1, 0.8}, {1, 0.5}, {2, 0.5}}
}

func (x *Index) sameSitting(q Query, slot, other int32) bool {
	return other >= 0 && int(other) < len(x.entries) &&
		x.entries[slot].since.Sub(x.entries[other].since).Abs() <= sitting && q.admits(&x.entries[other])
}

// withNeighbours adds to found those of their neighbours that match at all.
func (x *Index) withNeighbours(q Query, found []scored, scores []float32) []scored {
	seen := map[int32]bool{}
	for _, s := range found {
		seen[s.slot] = true
	}
	for _, s := range slices.Clone(found) {
		for _, n := range neighbours() {
			if other := s.slot + n.offset; !seen[other] && x.sameSitting(q, s.slot, other) && scores[other] > 0 {
				found, seen[other] = append(found, scored{other, scores[other]}), true
			}
		}
	}
	return found
}

// borrowed is what a card gains for terms that it lacks and its neighbours hold. People name a
// subject once and go on about it, so a card often takes for granted what was said around it.
func (x *Index) borrowed(q Query, slot int32, terms []asked) float32 {
	var gain float32
	for _, t := range terms {
		if _, ok := t.in(slot); ok {
			continue
		}
		var strongest float32
		for _, n := range neighbours() {
			if p, ok := t.in(slot + n.offset); ok && x.sameSitting(q, slot, p.slot) {
				strongest = max(strongest, n.share*x.strength(p))
			}
		}
		gain += x.searchWeight(t.term) * strongest
	}
	return gain
}
